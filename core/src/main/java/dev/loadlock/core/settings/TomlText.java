package dev.loadlock.core.settings;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/** Spells keys and values for a settings file. */
public final class TomlText {
  private TomlText() {}

  public static String key(String key) {
    return key.matches("[\\w-]+") ? key : quoted(key);
  }

  public static String value(Object value) {
    if (value instanceof TomlTable table) {
      return value(table.toMap());
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> key(entry.getKey().toString()) + " = " + value(entry.getValue()))
          .collect(joining(", ", "{ ", " }"));
    }
    if (value instanceof TomlArray array) {
      return array.toList().stream().map(TomlText::value).collect(joining(", ", "[", "]"));
    }
    if (value instanceof String text) {
      boolean readsBetterInLines =
          text.contains("\n")
              && !text.contains("'''")
              && !text.endsWith("'")
              && text.matches("[\\P{Cc}\\n\\t]*");
      return readsBetterInLines ? "'''\n" + text + "'''" : quoted(text);
    }
    if (value instanceof Double number && !Double.isFinite(number)) {
      return number.isNaN() ? "nan" : number > 0 ? "inf" : "-inf";
    }
    // Java leaves out the seconds of a whole minute, which TOML demands.
    return value.toString().replaceFirst("((?:^|T)\\d\\d:\\d\\d)(?!:)", "$1:00");
  }

  private static String quoted(String text) {
    return '"' + Toml.tomlEscape(text).toString().replace("\\'", "'") + '"';
  }
}
