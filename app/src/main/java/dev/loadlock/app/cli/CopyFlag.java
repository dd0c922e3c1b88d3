package dev.loadlock.app.cli;

import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A flag of {@code copy} that stands for the table setting {@code key}. */
record CopyFlag(String key, Form form, String label, String description) {
  static final List<CopyFlag> ALL =
      List.of(
          new CopyFlag(
              "write_strategy",
              Form.TEXT,
              "NAME",
              "replace (default), append, merge or delete_insert."),
          new CopyFlag("checks.unique", Form.LIST, "COLUMN", "Check that this key occurs once."),
          new CopyFlag(
              "checks.unique_in_table",
              Form.LIST,
              "COLUMN",
              "Check that this key occurs once, stored rows included."),
          new CopyFlag(
              "checks.accepted_values",
              Form.PAIRS,
              "COLUMN=A,B",
              "Check that a column has only these values. Repeatable."),
          new CopyFlag(
              "checks.range",
              Form.PAIRS,
              "COLUMN=MIN..MAX",
              "Check a column's bounds; one may be left out. Repeatable."),
          new CopyFlag(
              "checks.matches",
              Form.PAIRS,
              "COLUMN=REGEX",
              "Check that whole values match. Repeatable."),
          new CopyFlag(
              "checks.references",
              Form.PAIRS,
              "COLUMN=S.T.C",
              "Check that values are in schema.table.column. Repeatable."),
          new CopyFlag(
              "checks.freshness",
              Form.PAIRS,
              "COLUMN=TIME",
              "Check that the newest value is no older. Repeatable."),
          new CopyFlag(
              "checks.expression",
              Form.PAIRS,
              "NAME=SQL",
              "Check that a condition is false of no row. Repeatable."),
          new CopyFlag(
              "checks.aggregate",
              Form.PAIRS,
              "NAME=SQL",
              "Check a condition on totals. Repeatable."),
          new CopyFlag(
              "checks.not_null",
              Form.LIST,
              "COLUMN",
              "Check that these have a value in every row."),
          new CopyFlag(
              "checks.min_rows",
              Form.SCALAR,
              "N",
              "Check that at least this many rows are staged."),
          new CopyFlag(
              "checks.max_row_drop", Form.TEXT, "N%", "Check that the table shrinks by no more."),
          new CopyFlag("checks.warn", Form.LIST, "CHECK", "Only warn when these checks fail."),
          new CopyFlag(
              "checks.quarantine.checks",
              Form.LIST,
              "CHECK",
              "Set aside the rows that fail these checks."),
          new CopyFlag(
              "checks.quarantine.max",
              Form.TEXT,
              "N%",
              "The most rows to set aside (default: 1%%)."),
          new CopyFlag(
              "drift.exclude_columns", Form.LIST, "COLUMN", "Drift does not judge these columns."),
          new CopyFlag(
              "unique_key", Form.LIST, "COLUMN", "The key by which merge and key_loss know a row."),
          new CopyFlag(
              "on_source_delete",
              Form.TEXT,
              "RULE",
              "keep (default) or delete, for a merge from a database."),
          new CopyFlag("newest_by", Form.TEXT, "COLUMN", "Decides between rows with one key."),
          new CopyFlag(
              "newest_file_per",
              Form.LIST,
              "COLUMN",
              "Of files that share this key, load the last."),
          new CopyFlag(
              "replace_key",
              Form.LIST,
              "COLUMN",
              "delete_insert replaces rows that share this key."),
          new CopyFlag("cursor_column", Form.TEXT, "COLUMN", "The column that tells new rows."),
          new CopyFlag("cursor_start", Form.TEXT, "VALUE", "The lowest cursor value to load."),
          new CopyFlag("lookback", Form.TEXT, "WIDTH", "How far before the cursor to read again."),
          new CopyFlag("null_cursor", Form.TEXT, "RULE", "fail (default), include or ignore."),
          new CopyFlag("batch_size", Form.TEXT, "WIDTH", "Commit in cursor ranges this wide."),
          new CopyFlag("batch_files", Form.SCALAR, "N", "Commit this many files at a time."),
          new CopyFlag("where", Form.TEXT, "SQL", "Load only the rows that meet this condition."),
          new CopyFlag("columns", Form.PAIRS, "COLUMN=TYPE", "Set a column's type. Repeatable."),
          new CopyFlag("exclude_columns", Form.LIST, "COLUMN", "Leave these columns out."),
          new CopyFlag("naming", Form.TEXT, "RULE", "snake_case (default) or source."),
          new CopyFlag(
              "on_schema_change",
              Form.TEXT,
              "RULE",
              "append_new_columns (default), ignore or fail."),
          new CopyFlag(
              "format",
              Form.TEXT,
              "NAME",
              "csv, tsv, json, jsonl, parquet, avro, xlsx, xls or ods."),
          new CopyFlag(
              "file_column", Form.TEXT, "COLUMN", "Add a column with each row's file name."),
          new CopyFlag("zip_files", Form.TEXT, "GLOB", "The files to read in a zip archive."),
          new CopyFlag("csv", Form.PAIRS, "KEY=VALUE", "A setting of the csv block. Repeatable."),
          new CopyFlag("xlsx", Form.PAIRS, "KEY=VALUE", "A setting of the xlsx block. Repeatable."),
          new CopyFlag("pick", Form.TEXT, "RULE", "all (default) or latest."),
          new CopyFlag("max_file_age", Form.TEXT, "TIME", "Fail if the newest file is older."),
          new CopyFlag(
              "keep_blocked",
              Form.SCALAR,
              "TIME|false",
              "How long a blocked run's rows are held (default: 7d)."),
          new CopyFlag("undo", Form.SCALAR, "true|false", "false keeps nothing for undo."),
          new CopyFlag("undo.runs", Form.SCALAR, "N", "How many runs can be undone (default: 1)."),
          new CopyFlag("undo.keep", Form.TEXT, "TIME", "For how long (default: 7d)."),
          new CopyFlag("retries", Form.SCALAR, "N", "Retries of a failure that may pass."),
          new CopyFlag("timeout", Form.TEXT, "TIME", "Fail a run that takes longer."),
          new CopyFlag(
              "lock_timeout",
              Form.TEXT,
              "TIME",
              "How long to wait for another run (default: 60s)."),
          new CopyFlag(
              "show_values",
              Form.SCALAR,
              "true|false",
              "false keeps cell values out of messages."));

  enum Form {
    TEXT,
    SCALAR,
    LIST,
    PAIRS
  }

  /** Gives the command its flags. */
  static final class AddAll implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (CopyFlag flag : ALL) {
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
      return new GuardFlags().transform(command);
    }
  }

  String name() {
    return "--" + key.replaceAll("^checks\\.|\\.checks$", "").replaceAll("[_.]", "-");
  }
}
