package dev.loadlock.api;

import static java.util.Objects.requireNonNull;

import dev.loadlock.code.JavaRows;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.source.Source;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A table whose rows come from this program. Its methods are the project file's table settings, and
 * each returns a copy. They are judged together when it is {@linkplain Loadlock#run(Table) run}.
 *
 * <p>With no setting, a run replaces the table, and the default guards are on.
 */
public final class Table {
  private final String name;
  private final Optional<Class<?>> recordType;
  private final Rows<?> rows;
  private final Settings settings;
  private final List<Check> checks;

  /** Chooses how staged rows are published. */
  public enum WriteStrategy {
    /** The staged rows replace the whole table. */
    REPLACE,
    /** The staged rows are added. Without a cursor, every run adds all of its rows. */
    APPEND,
    /** A staged row replaces the stored one with its {@link Table#uniqueKey}, or is added. */
    MERGE,
    /** Staged rows replace those in their cursor range, or with their {@link Table#replaceKey}. */
    DELETE_INSERT
  }

  /** Chooses what happens to a row whose cursor is null. */
  public enum NullCursor {
    /** It fails the run. */
    FAIL,
    /** It is loaded. */
    INCLUDE,
    /** It is left out. */
    IGNORE
  }

  /** Chooses how columns are named. */
  public enum Naming {
    /** {@code customerId} becomes {@code customer_id}. */
    SNAKE_CASE,
    /** Columns keep the names that the rows give them. */
    SOURCE
  }

  /** Chooses what happens to a column that the table does not have yet. */
  public enum OnSchemaChange {
    /** It is added, and earlier rows have null in it. */
    APPEND_NEW_COLUMNS,
    /** It is left out, with a warning. */
    IGNORE,
    /** It fails the run. */
    FAIL
  }

  private Table(
      String name,
      Optional<Class<?>> recordType,
      Rows<?> rows,
      Settings settings,
      List<Check> checks) {
    this.name = requireNonNull(name);
    this.recordType = recordType;
    this.rows = requireNonNull(rows);
    this.settings = settings;
    this.checks = checks;
  }

  /**
   * Declares a table with a column for each component of a record, even when there are no rows.
   *
   * @param <R> the record
   * @param name of the table. Without a project it may start with a schema, as {@code crm.users}
   * @param type the record's class
   * @param rows where they come from
   * @return the table
   */
  public static <R extends Record> Table ofRecords(String name, Class<R> type, Rows<R> rows) {
    return new Table(name, Optional.of(type), rows, Settings.NONE, List.of());
  }

  /**
   * Declares a table with a column for each key that any row has.
   *
   * @param name of the table. Without a project it may start with a schema, as {@code crm.users}
   * @param rows where they come from
   * @return the table
   */
  public static Table ofMaps(String name, Rows<? extends Map<String, ?>> rows) {
    return new Table(name, Optional.empty(), rows, Settings.NONE, List.of());
  }

  /**
   * Chooses how the rows are published.
   *
   * @param strategy by default {@link WriteStrategy#REPLACE}
   * @return a copy with this setting
   */
  public Table writeStrategy(WriteStrategy strategy) {
    return with("write_strategy", strategy);
  }

  /**
   * Names the key by which a merge, an append with a cursor, and {@link Guard#KEY_LOSS} know a row.
   *
   * @param columns that make the key together
   * @return a copy with this setting
   */
  public Table uniqueKey(String... columns) {
    return with("unique_key", List.of(columns));
  }

  /**
   * Decides between the rows of a merge that have one key.
   *
   * @param column whose highest value wins
   * @return a copy with this setting
   */
  public Table newestBy(String column) {
    return with("newest_by", column);
  }

  /**
   * Makes {@link WriteStrategy#DELETE_INSERT} replace all rows that share a staged key.
   *
   * @param columns that make the key together
   * @return a copy with this setting
   */
  public Table replaceKey(String... columns) {
    return with("replace_key", List.of(columns));
  }

  /**
   * Makes each run take the rows from the highest value that earlier runs published, that value
   * included. The cursor commits with the rows.
   *
   * @param column of integers, decimals, dates, timestamps or text
   * @return a copy with this setting
   */
  public Table cursorColumn(String column) {
    return with("cursor_column", column);
  }

  /**
   * Leaves out the rows below a cursor value, even on a first load.
   *
   * @param value of the cursor's type: a number, text, or a date or timestamp of {@code java.time}
   * @return a copy with this setting
   */
  public Table cursorStart(Object value) {
    Object start = Settings.constant(value);
    return with(
        "cursor_start",
        start instanceof Double number ? BigDecimal.valueOf(number).toPlainString() : start);
  }

  /**
   * Starts each run before the stored date or timestamp, for rows that come late.
   *
   * @param length how far before it
   * @return a copy with this setting
   */
  public Table lookback(Duration length) {
    return with("lookback", Settings.length(length));
  }

  /**
   * Starts each run before the stored number, for rows that come late.
   *
   * @param amount how far before it
   * @return a copy with this setting
   */
  public Table lookback(long amount) {
    return with("lookback", amount);
  }

  /**
   * Chooses what becomes of a row whose cursor is null.
   *
   * @param rule by default {@link NullCursor#FAIL}
   * @return a copy with this setting
   */
  public Table nullCursor(NullCursor rule) {
    return with("null_cursor", rule);
  }

  /**
   * Commits range by range of a date or timestamp cursor. If one fails, the earlier ones stay.
   *
   * @param width of each range
   * @return a copy with this setting
   */
  public Table batchSize(Duration width) {
    return with("batch_size", Settings.length(width));
  }

  /**
   * Commits range by range of a numeric cursor. If one fails, the earlier ones stay.
   *
   * @param width of each range
   * @return a copy with this setting
   */
  public Table batchSize(long width) {
    return with("batch_size", width);
  }

  /**
   * Adds checks to those that the table has.
   *
   * @param more the checks
   * @return a copy with this setting
   */
  public Table checks(Check... more) {
    List<Check> all = Stream.concat(checks.stream(), List.of(more).stream()).toList();
    return new Table(name, recordType, rows, settings, all);
  }

  /**
   * Sets guards. Those that are left out keep their defaults.
   *
   * @param guards such as {@code Guard.DELETE_RATIO.limit(20)}
   * @return a copy with this setting
   */
  public Table guards(Guard.Setting... guards) {
    Table table = this;
    for (Guard.Setting setting : guards) {
      table = table.with(List.of("guards", Words.keyword(setting.guard)), setting.value);
    }
    return table;
  }

  /**
   * Sets drift rules. Those that are left out block.
   *
   * @param rules such as {@code Drift.ALL.warn()} or {@code Drift.SCALE.off()}
   * @return a copy with this setting
   */
  public Table drift(Drift.Setting... rules) {
    Table table = this;
    for (Drift.Setting setting : rules) {
      table =
          table.with(
              List.of("drift", setting.rule == Drift.ALL ? "mode" : Words.keyword(setting.rule)),
              setting.value);
    }
    return table;
  }

  /**
   * Keeps drift from judging columns. They are still loaded.
   *
   * @param columns their names
   * @return a copy with this setting
   */
  public Table excludeFromDrift(String... columns) {
    return with(List.of("drift", "exclude_columns"), List.of(columns));
  }

  /**
   * Pins a column's type, which is otherwise inferred. A project file does so under "columns".
   *
   * @param column its name
   * @param type such as {@code "text"} or {@code "decimal(12,2)"}
   * @return a copy with this setting
   */
  public Table columnType(String column, String type) {
    return with(List.of("columns", column), type);
  }

  /**
   * Leaves columns out of the table.
   *
   * @param columns their names
   * @return a copy with this setting
   */
  public Table excludeColumns(String... columns) {
    return with("exclude_columns", List.of(columns));
  }

  /**
   * Loads a column of the rows into a column of another name.
   *
   * @param from its name in the rows
   * @param to its name in the table
   * @return a copy with this setting, and with earlier renames
   */
  public Table renameColumn(String from, String to) {
    return with(List.of("rename_columns", from), to);
  }

  /**
   * Drops columns from the table, and leaves them out from then on.
   *
   * @param columns their names, as the table spells them
   * @return a copy with this setting
   */
  public Table dropColumns(String... columns) {
    return with("drop_columns", List.of(columns));
  }

  /**
   * Turns nested records and maps into columns, so that {@code address.city} fills {@code
   * address_city}.
   *
   * @param keys those to flatten; none for all
   * @return a copy with this setting
   */
  public Table flatten(String... keys) {
    return with("flatten", keys.length == 0 ? true : List.of(keys));
  }

  /**
   * Loads the items of a list into a table of their own, which is published together with this one.
   * This one needs a {@link #uniqueKey}.
   *
   * @param list its key, such as {@code "lines"} or {@code "shipping.parcels"}
   * @param name of the child table
   * @param settings adds the child's own, as in {@code lines -> lines.checks(Check.notNull("sku"))}
   * @return a copy with this setting, and with earlier children
   */
  public Table child(String list, String name, UnaryOperator<Table> settings) {
    Table child =
        settings.apply(ofMaps(name, Rows.<Map<String, ?>>of(List.of())).with("name", name));
    List<String> block = List.of("children", list);
    return new Table(
        this.name,
        recordType,
        rows,
        this.settings.withBlock(block, child.settings).withBlock(block, Check.block(child.checks)),
        checks);
  }

  /**
   * Loads only the rows that meet a condition. It is stored in the run log.
   *
   * @param condition in DuckDB's SQL, over the table's column names
   * @return a copy with this setting
   */
  public Table where(String condition) {
    return with("where", condition);
  }

  /**
   * Chooses how columns are named.
   *
   * @param rule by default {@link Naming#SNAKE_CASE}
   * @return a copy with this setting
   */
  public Table naming(Naming rule) {
    return with("naming", rule);
  }

  /**
   * Chooses what happens to a new column.
   *
   * @param rule by default {@link OnSchemaChange#APPEND_NEW_COLUMNS}
   * @return a copy with this setting
   */
  public Table onSchemaChange(OnSchemaChange rule) {
    return with("on_schema_change", rule);
  }

  /**
   * Chooses among a project's targets.
   *
   * @param name an entry of {@code [targets]}; by default the project's default target
   * @return a copy with this setting
   */
  public Table target(String name) {
    return with("target", name);
  }

  /**
   * Sets how long the rows of a run that a guard or drift stopped are held for approval.
   *
   * @param length by default seven days; zero holds none
   * @return a copy with this setting
   */
  public Table keepBlocked(Duration length) {
    return with("keep_blocked", length.isZero() ? false : Settings.length(length));
  }

  /**
   * Sets how many runs can be undone, and for how long.
   *
   * @param runs by default as many as fit 1 GB; zero keeps nothing
   * @param keep by default seven days
   * @return a copy with this setting
   */
  public Table undo(int runs, Duration keep) {
    return with(
        "undo",
        runs == 0 ? false : new TreeMap<>(Map.of("runs", runs, "keep", Settings.length(keep))));
  }

  /**
   * Tries again after a failure that may pass, such as a lock. Each attempt reads the rows afresh.
   *
   * @param count of further attempts; by default none
   * @return a copy with this setting
   */
  public Table retries(int count) {
    return with("retries", count);
  }

  /**
   * Rolls back an attempt that takes too long. If it is waiting for your rows, their thread is
   * interrupted.
   *
   * @param limit by default none
   * @return a copy with this setting
   */
  public Table timeout(Duration limit) {
    return with("timeout", Settings.length(limit));
  }

  /**
   * Sets how long to wait for another run of the table.
   *
   * @param limit by default a minute
   * @return a copy with this setting
   */
  public Table lockTimeout(Duration limit) {
    return with("lock_timeout", Settings.length(limit));
  }

  /**
   * Keeps the values of cells out of messages. This is {@code show_values = false}.
   *
   * @return a copy with this setting
   */
  public Table hideValues() {
    return with("show_values", false);
  }

  String name() {
    return name;
  }

  boolean has(String setting) {
    return settings.values().containsKey(List.of(setting));
  }

  /** Returns the settings and checks as lines of TOML. */
  List<String> settings() {
    if (rows.takesCursor() && !has("cursor_column")) {
      throw new RefusedException(
          "Rows.fromCursor needs a Table.cursorColumn, without which no cursor is stored.");
    }
    return Stream.concat(settings.lines().stream(), Check.block(checks).lines().stream()).toList();
  }

  boolean takesCursor() {
    return rows.takesCursor();
  }

  Source source(Map<String, String> environment) {
    return new JavaRows(
        "The Java table " + name, recordType, rows::open, environment, TemporaryException.class);
  }

  private Table with(String key, Object value) {
    return with(List.of(key), value);
  }

  private Table with(List<String> key, Object value) {
    return new Table(name, recordType, rows, settings.with(key, value), checks);
  }
}
