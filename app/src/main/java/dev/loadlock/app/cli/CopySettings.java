package dev.loadlock.app.cli;

import static dev.loadlock.ports.settings.TomlText.quoted;
import static java.util.stream.Collectors.joining;

import dev.loadlock.control.adhoc.CopyDatabase;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.settings.TomlText;
import dev.loadlock.ports.source.SourceTable;
import dev.loadlock.project.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Model.CommandSpec;

/** The flags of {@code copy} as a project file, so that one reader checks both. */
final class CopySettings {
  private static final String SOURCE = "sources.copy.";

  private final List<String> lines = new ArrayList<>();
  private final String table;

  /** {@code table} starts the keys of the table's settings. */
  private CopySettings(String table, String... sourceLines) {
    this.table = table;
    lines.addAll(List.of(sourceLines));
  }

  static CopySettings ofFiles(String path) {
    return new CopySettings(SOURCE, SOURCE + "kind = \"files\"", SOURCE + "path = " + quoted(path));
  }

  static CopySettings ofObjects(CopyDatabase bucket, String key) {
    CopySettings settings = ofFiles(key);
    settings.lines.addAll(List.of(bucket.toToml("SRC"), SOURCE + "connection = \"SRC\""));
    return settings;
  }

  static CopySettings ofTable(CopyDatabase from, String name) {
    return new CopySettings(
        SOURCE + "tables." + quoted(name) + ".",
        from.toToml("SRC"),
        SOURCE + "kind = " + quoted(from.kind()),
        SOURCE + "connection = \"SRC\"");
  }

  /** {@code name} may start with a schema. */
  void into(CopyDatabase target, String name) {
    SourceTable parts = SourceTable.parse(name);
    String place = target.identity() + " " + parts.schema().orElse("raw") + "." + parts.name();
    lines.add(0, "# " + Words.printable(place));
    lines.add(target.toToml("DST"));
    lines.add("targets.copy.connection = \"DST\"");
    parts.schema().ifPresent(schema -> lines.add("targets.copy.loader_schema = " + quoted(schema)));
    lines.add(table + "name = " + quoted(parts.name()));
  }

  void addFlags(Map<Rule, String> guards, CommandSpec command) {
    guards.forEach(
        (guard, change) ->
            set(guard.equals(Rule.DRIFT) ? "drift.mode" : guard.id(), quoted(change)));
    for (CopyFlag flag : CopyFlag.ALL) {
      Object value = command.findOption(flag.name()).getValue();
      String key = flag.key();
      if (value instanceof Map<?, ?> pairs) {
        pairs.forEach((name, text) -> setPair(key, name.toString(), text.toString()));
      } else if (value instanceof String[] list) {
        set(key, list(list));
      } else if (value instanceof String text) {
        set(key, flag.form() == CopyFlag.Form.SCALAR ? scalar(text) : quoted(text));
      }
    }
  }

  private void setPair(String key, String name, String text) {
    String value = key.startsWith("checks.") ? checkValue(key, text) : pairValue(name, text);
    set(key + "." + quoted(name), value);
  }

  private void set(String key, String value) {
    lines.add(table + key + " = " + value);
  }

  String toToml() {
    return String.join("\n", lines);
  }

  private static String checkValue(String check, String text) {
    String[] bounds = text.split("\\.\\.", -1);
    if (check.equals("checks.range") && bounds.length == 2) {
      return IntStream.range(0, 2)
          .filter(end -> !bounds[end].isEmpty())
          .mapToObj(
              end ->
                  (end == 0 ? "min = " : "max = ")
                      + (bounds[end].matches("-?(0|[1-9]\\d{0,8})(\\.\\d{1,6})?")
                          ? bounds[end]
                          : quoted(bounds[end])))
          .collect(joining(", ", "{ ", " }"));
    }
    if (check.equals("checks.range")) {
      throw new Refusal(
          "--range takes a column and its bounds, such as amount=0..100 or amount=0..");
    }
    return check.equals("checks.accepted_values") ? list(text.split(",", -1)) : quoted(text);
  }

  private static String pairValue(String name, String text) {
    return switch (name) {
      case "column_names", "null_values" -> list(text.split(",", -1));
      case "header", "header_rows", "skip_rows", "skip_footer", "short_rows" -> scalar(text);
      // Messages propose the widths in brackets.
      case "widths" ->
          Arrays.stream(text.replaceFirst("^\\[(.*)]$", "$1").split(",", -1))
              .map(width -> scalar(width.strip()))
              .collect(joining(", ", "[", "]"));
      case "delimiter" -> quoted(text.equals("\\t") ? "\t" : text);
      default -> quoted(text);
    };
  }

  private static String scalar(String text) {
    return text.matches("true|false|0|[1-9]\\d{0,17}") ? text : quoted(text);
  }

  private static String list(String[] items) {
    return Arrays.stream(items).map(TomlText::quoted).collect(joining(", ", "[", "]"));
  }
}
