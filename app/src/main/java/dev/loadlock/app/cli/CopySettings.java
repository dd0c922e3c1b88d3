package dev.loadlock.app.cli;

import static dev.loadlock.core.settings.TomlText.quoted;
import static java.util.stream.Collectors.joining;

import dev.loadlock.control.adhoc.CopyDatabase;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.settings.TomlText;
import dev.loadlock.core.source.SourceTable;
import dev.loadlock.core.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The flags of {@code copy} as a project file, so that one reader checks both. */
final class CopySettings {
  private static final String SOURCE = "sources.copy.";
  private static final List<Flag> FLAGS =
      List.of(
          new Flag(
              "write_strategy",
              Form.TEXT,
              "NAME",
              "replace (default), append, merge or delete_insert."),
          new Flag("checks.unique", Form.LIST, "COLUMN", "Check that this key occurs once."),
          new Flag(
              "checks.unique_in_table",
              Form.LIST,
              "COLUMN",
              "Check that this key occurs once, stored rows included."),
          new Flag(
              "checks.accepted_values",
              Form.PAIRS,
              "COLUMN=A,B",
              "Check that a column has only these values. Repeatable."),
          new Flag(
              "checks.range",
              Form.PAIRS,
              "COLUMN=MIN..MAX",
              "Check a column's bounds; one may be left out. Repeatable."),
          new Flag(
              "checks.matches",
              Form.PAIRS,
              "COLUMN=REGEX",
              "Check that whole values match. Repeatable."),
          new Flag(
              "checks.references",
              Form.PAIRS,
              "COLUMN=S.T.C",
              "Check that values are in schema.table.column. Repeatable."),
          new Flag(
              "checks.freshness",
              Form.PAIRS,
              "COLUMN=TIME",
              "Check that the newest value is no older. Repeatable."),
          new Flag(
              "checks.expression",
              Form.PAIRS,
              "NAME=SQL",
              "Check that a condition is false of no row. Repeatable."),
          new Flag(
              "checks.not_null",
              Form.LIST,
              "COLUMN",
              "Check that these have a value in every row."),
          new Flag(
              "checks.min_rows",
              Form.SCALAR,
              "N",
              "Check that at least this many rows are staged."),
          new Flag(
              "checks.max_row_drop", Form.TEXT, "N%", "Check that the table shrinks by no more."),
          new Flag("checks.warn", Form.LIST, "CHECK", "Only warn when these checks fail."),
          new Flag(
              "checks.quarantine.checks",
              Form.LIST,
              "CHECK",
              "Set aside the rows that fail these checks."),
          new Flag(
              "checks.quarantine.max",
              Form.TEXT,
              "N%",
              "The most rows to set aside (default: 1%%)."),
          new Flag(
              "unique_key", Form.LIST, "COLUMN", "The key by which merge and key_loss know a row."),
          new Flag("newest_by", Form.TEXT, "COLUMN", "Decides between rows with one key."),
          new Flag(
              "replace_key",
              Form.LIST,
              "COLUMN",
              "delete_insert replaces rows that share this key."),
          new Flag("cursor_column", Form.TEXT, "COLUMN", "The column that tells new rows."),
          new Flag("cursor_start", Form.TEXT, "VALUE", "The lowest cursor value to load."),
          new Flag("lookback", Form.TEXT, "WIDTH", "How far before the cursor to read again."),
          new Flag("null_cursor", Form.TEXT, "RULE", "fail (default), include or ignore."),
          new Flag("batch_size", Form.TEXT, "WIDTH", "Commit in cursor ranges this wide."),
          new Flag("batch_files", Form.SCALAR, "N", "Commit this many files at a time."),
          new Flag("where", Form.TEXT, "SQL", "Load only the rows that meet this condition."),
          new Flag("columns", Form.PAIRS, "COLUMN=TYPE", "Set a column's type. Repeatable."),
          new Flag("exclude_columns", Form.LIST, "COLUMN", "Leave these columns out."),
          new Flag("naming", Form.TEXT, "RULE", "snake_case (default) or source."),
          new Flag(
              "on_schema_change",
              Form.TEXT,
              "RULE",
              "append_new_columns (default), ignore or fail."),
          new Flag("format", Form.TEXT, "NAME", "csv, tsv, json, jsonl, parquet or xlsx."),
          new Flag("csv", Form.PAIRS, "KEY=VALUE", "A setting of the csv block. Repeatable."),
          new Flag("xlsx", Form.PAIRS, "KEY=VALUE", "A setting of the xlsx block. Repeatable."),
          new Flag("pick", Form.TEXT, "RULE", "all (default) or latest."),
          new Flag("max_file_age", Form.TEXT, "TIME", "Fail if the newest file is older."),
          new Flag(
              "keep_blocked",
              Form.SCALAR,
              "TIME|false",
              "How long a blocked run's rows are held (default: 7d)."),
          new Flag("undo", Form.SCALAR, "true|false", "false keeps nothing for undo."),
          new Flag("undo.runs", Form.SCALAR, "N", "How many runs can be undone (default: 1)."),
          new Flag("undo.keep", Form.TEXT, "TIME", "For how long (default: 7d)."),
          new Flag("retries", Form.SCALAR, "N", "Retries of a failure that may pass."),
          new Flag("timeout", Form.TEXT, "TIME", "Fail a run that takes longer."),
          new Flag(
              "lock_timeout",
              Form.TEXT,
              "TIME",
              "How long to wait for another run (default: 60s)."),
          new Flag(
              "show_values",
              Form.SCALAR,
              "true|false",
              "false keeps cell values out of messages."));

  private enum Form {
    TEXT,
    SCALAR,
    LIST,
    PAIRS
  }

  private record Flag(String key, Form form, String label, String description) {
    String name() {
      return "--" + key.replaceAll("^checks\\.|\\.checks$", "").replaceAll("[_.]", "-");
    }
  }

  /** Gives the command its flags. */
  static final class AddFlags implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (Flag flag : FLAGS) {
        OptionSpec.Builder option =
            OptionSpec.builder(flag.name())
                .paramLabel(flag.label())
                .description(flag.description());
        command.addOption(
            (switch (flag.form()) {
                  case TEXT, SCALAR -> option.type(String.class);
                  case LIST ->
                      option
                          .type(String[].class)
                          .splitRegex("\\s*,\\s*")
                          .splitRegexSynopsisLabel(",");
                  case PAIRS -> option.type(Map.class).auxiliaryTypes(String.class, String.class);
                })
                .build());
      }
      return command;
    }
  }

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
    lines.add(
        0,
        "# "
            + Words.printable(
                target.identity() + " " + parts.schema().orElse("raw") + "." + parts.name()));
    lines.add(target.toToml("DST"));
    lines.add("targets.copy.connection = \"DST\"");
    parts.schema().ifPresent(schema -> lines.add("targets.copy.loader_schema = " + quoted(schema)));
    lines.add(table + "name = " + quoted(parts.name()));
  }

  void addFlags(Map<Guard, String> guards, CommandSpec command) {
    guards.forEach(
        (guard, change) -> lines.add(table + "guards." + guard.key() + " = " + quoted(change)));
    for (Flag flag : FLAGS) {
      Object value = command.findOption(flag.name()).getValue();
      String key = table + flag.key();
      if (value instanceof Map<?, ?> pairs) {
        pairs.forEach(
            (name, text) ->
                lines.add(
                    key
                        + "."
                        + quoted(name.toString())
                        + " = "
                        + (flag.key().startsWith("checks.")
                            ? checkValue(flag.key(), text.toString())
                            : pairValue(name.toString(), text.toString()))));
      } else if (value instanceof String[] list) {
        lines.add(key + " = " + list(list));
      } else if (value instanceof String text) {
        lines.add(key + " = " + (flag.form() == Form.SCALAR ? scalar(text) : quoted(text)));
      }
    }
  }

  String toToml() {
    return String.join("\n", lines);
  }

  /** A problem with the settings, as a problem with the flag that made them. */
  static String inFlagTerms(String problem) {
    String setting =
        problem.replaceFirst("^sources\\.copy\\.(tables\\.(\"[^\"]*\"|[\\w-]+)\\.)?", "");
    for (Flag flag : FLAGS) {
      if (setting.startsWith(flag.key() + " ") || setting.startsWith(flag.key() + ".")) {
        return flag.name() + " " + setting.substring(flag.key().length() + 1);
      }
    }
    return setting
        .replaceFirst("^guards\\.key_loss needs a unique_key", "--key-loss needs a --unique-key")
        .replaceFirst("^(name|targets\\.copy\\.loader_schema) ", "--table ")
        .replaceFirst("^connections\\.(SRC|DST)\\.", "In $1, ");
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
      case "header", "skip_rows", "skip_footer" -> scalar(text);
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
