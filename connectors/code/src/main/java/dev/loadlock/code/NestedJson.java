package dev.loadlock.code;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.loadlock.code.rows.ValueKind;
import dev.loadlock.files.listing.Limits;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes records, maps, collections and arrays as JSON, with every digit of their numbers. */
final class NestedJson {
  private final StringBuilder json = new StringBuilder();

  private NestedJson() {}

  static String of(Object value) {
    NestedJson writer = new NestedJson();
    writer.write(value, 0);
    return writer.json.toString();
  }

  private void write(@Nullable Object given, int depth) {
    Object value = JavaValues.unwrapped(given);
    if (depth > Limits.JSON_DEPTH) {
      throw new UnfitValue(
          "has a value that holds itself, or is nested more than "
              + Limits.JSON_DEPTH
              + " deep. Flatten it.");
    }
    if (value == null || JavaValues.isInteger(value) || JavaValues.asDecimal(value) != null) {
      json.append(value);
    } else if (value instanceof Map<?, ?> map) {
      Set<String> keys = new HashSet<>();
      json.append('{');
      map.forEach((key, member) -> member(keyOf(key, keys), member, depth));
      close('}');
    } else if (value instanceof Record) {
      json.append('{');
      Components.of(value.getClass()).forEach(part -> member(part.name(), part.of(value), depth));
      close('}');
    } else if (value instanceof Collection<?> items) {
      json.append('[');
      items.forEach(item -> item(item, depth));
      close(']');
    } else if (JavaValues.isNested(value.getClass())) {
      json.append('[');
      for (int i = 0; i < Array.getLength(value); i++) {
        item(Array.get(value, i), depth);
      }
      close(']');
    } else {
      scalar(value);
    }
  }

  private void scalar(Object value) {
    if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      throw new UnfitValue(
          "has NaN or an infinity inside a nested value, which JSON cannot hold. Give null or text in its place.");
    }
    JavaValues.Spelled spelled = JavaValues.spell(value);
    if (value instanceof Number || spelled.kind() == ValueKind.BOOLEAN) {
      json.append(spelled.text());
    } else {
      string(spelled.text());
    }
  }

  private static String keyOf(@Nullable Object key, Set<String> taken) {
    if (key == null || JavaValues.isNested(key.getClass())) {
      throw new UnfitValue("has a nested map with a key that is null or nested. Give it as text.");
    }
    String text = key instanceof Number ? key.toString() : JavaValues.spell(key).text();
    if (!taken.add(text)) {
      throw new UnfitValue("has a nested map with two keys that are the same as text. Rename one.");
    }
    return text;
  }

  private void member(String key, @Nullable Object value, int depth) {
    string(key);
    json.append(':');
    item(value, depth);
  }

  private void item(@Nullable Object value, int depth) {
    write(value, depth + 1);
    json.append(',');
  }

  private void close(char bracket) {
    if (json.charAt(json.length() - 1) == ',') {
      json.setLength(json.length() - 1);
    }
    json.append(bracket);
  }

  private void string(String text) {
    json.append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    json.append('"');
  }
}
