package dev.loadlock.core.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object as plain maps and lists. Empty and false fields are not written, and absent ones
 * read as such. Reading a field as the wrong type throws a {@code RuntimeException}.
 */
public final class Fields {
  private final Map<String, Object> values;

  public Fields() {
    this(new LinkedHashMap<>());
  }

  public Fields(Map<String, Object> values) {
    this.values = values;
  }

  public static Fields parse(String json) {
    try {
      return new Fields(JSON.std.mapFrom(json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a JSON array of strings and nulls. */
  public static List<@Nullable String> parseTexts(String json) {
    try {
      return JSON.std.listOfFrom(String.class, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String toJson() {
    try {
      return JSON.std.asString(values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Map<String, Object> toMap() {
    return values;
  }

  /** Takes text, a number, a flag, {@code Fields}, or an optional or a collection of one. */
  public Fields put(String name, Object value) {
    if (value instanceof Optional<?> optional) {
      optional.ifPresent(present -> put(name, present));
    } else if (value instanceof Collection<?> items) {
      if (!items.isEmpty()) {
        values.put(name, items.stream().map(Fields::plain).toList());
      }
    } else if (!Boolean.FALSE.equals(value)) {
      values.put(name, plain(value));
    }
    return this;
  }

  private static Object plain(Object value) {
    return value instanceof Fields fields ? fields.values : value;
  }

  public String text(String name) {
    return optionalText(name).orElseThrow();
  }

  public Optional<String> optionalText(String name) {
    return Optional.ofNullable((String) values.get(name));
  }

  public long number(String name) {
    return ((Number) requireNonNull(values.get(name))).longValue();
  }

  public boolean flag(String name) {
    return (Boolean) values.getOrDefault(name, false);
  }

  public List<String> texts(String name) {
    return values.containsKey(name) ? items(name).map(String.class::cast).toList() : List.of();
  }

  public Optional<Fields> object(String name) {
    return Optional.ofNullable(values.get(name)).map(Fields::of);
  }

  public Stream<Fields> objects(String name) {
    return items(name).map(Fields::of);
  }

  private Stream<?> items(String name) {
    return ((List<?>) values.getOrDefault(name, List.of())).stream();
  }

  @SuppressWarnings("unchecked") // The keys of a JSON object are text.
  private static Fields of(Object map) {
    return new Fields((Map<String, Object>) map);
  }
}
