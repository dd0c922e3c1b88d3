package dev.loadlock.sql;

import dev.loadlock.core.checkpoint.Checkpoint;
import dev.loadlock.core.checkpoint.StateDocument;
import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.table.TableName;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps each table's state and commits in the schema {@code _loadlock}, in the rows' commit. */
public record Ledger(SqlSession session) {
  public static final String SCHEMA = TableName.RESERVED_PREFIX;
  private static final int FORMAT_VERSION = 2;
  private static final String KEY = "schema_name varchar not null, table_name varchar not null, ";
  static final String OF_TABLE = " where schema_name = ? and table_name = ?";

  /** What a database has of a ledger. */
  public enum Format {
    NONE,
    /** It can be read, and must be migrated before it is written. */
    OLDER,
    CURRENT
  }

  /**
   * What is remembered of a dimension.
   *
   * @param lastKey the highest surrogate key that it has ever had
   * @param hasHistory whether its last run kept its history up to date
   * @param lastVersionAt when its history was last written
   */
  public record Dimension(long lastKey, boolean hasHistory, Instant lastVersionAt) {
    public static final Dimension NEW = new Dimension(0, false, Instant.EPOCH);
  }

  /** Creates the tables in an existing, empty schema. Call it in a transaction. */
  public void create() {
    create("format", "version integer not null");
    create("tables", KEY + "generation bigint not null, state varchar");
    create(CommitLog.NAME, KEY + CommitLog.COLUMNS);
    create(
        "dimensions",
        KEY
            + "last_key bigint not null, has_history boolean not null, last_version_at timestamptz not null");
    create(KeptLog.NAME, KEY + KeptLog.COLUMNS);
    session.execute("insert into " + name("format") + " values (?)", FORMAT_VERSION);
  }

  /** Refuses data that a newer release wrote. */
  public Format format(String target) {
    long version = session.number("select max(version) from " + name("format"));
    if (version > FORMAT_VERSION) {
      throw RunFailure.refused(
          "The %s data in %s has format version %d, and this Loadlock reads up to %d. Upgrade Loadlock."
              .formatted(SCHEMA, target, version, FORMAT_VERSION));
    }
    return version == FORMAT_VERSION ? Format.CURRENT : Format.OLDER;
  }

  /** Brings an older ledger up to date. Call it in a transaction that excludes other migrations. */
  public void migrate() {
    FirstFormat.migrate(this);
    session.execute("update " + name("format") + " set version = ?", FORMAT_VERSION);
  }

  /** Returns the state of a table that has these columns now. */
  public TableState state(Format format, TableName table, List<Column> columns) {
    TableState unknown = new TableState(0, columns, Map.of(), Checkpoint.NONE);
    if (format == Format.NONE) {
      return unknown;
    }
    boolean isCurrent = format == Format.CURRENT;
    return select(
            isCurrent ? "generation, state" : "generation, ''",
            "tables",
            table,
            row -> Map.entry(row.getLong(1), row.getString(2)))
        .stream()
        .findFirst()
        .map(
            head ->
                columns.isEmpty()
                    ? TableState.absent(head.getKey())
                    : state(
                        head.getKey(),
                        columns,
                        isCurrent
                            ? StateDocument.parse(head.getValue())
                            : FirstFormat.state(this, table)))
        .orElse(unknown);
  }

  private static TableState state(long generation, List<Column> columns, StateDocument stored) {
    Map<String, ColumnOrigin> origins = new HashMap<>(stored.origins());
    origins.keySet().retainAll(columns.stream().map(Column::name).collect(Collectors.toSet()));
    return new TableState(generation, columns, origins, stored.checkpoint());
  }

  /** Writes a commit's bookkeeping. Call it in the transaction that writes its rows. */
  public void record(TableName table, Commit commit, TableState before, TableState after) {
    if (!advanceHead(table, commit.generation(), after)) {
      throw RunFailure.retryable(
          "Another run published to " + table + " in the meantime. Run again.");
    }
    new CommitLog(session).append(table, commit, before);
  }

  public List<CommitRecord> commits(String attemptId) {
    return new CommitLog(session).of(attemptId);
  }

  Dimension dimension(TableName table) {
    return select(
            "last_key, has_history, last_version_at",
            "dimensions",
            table,
            row ->
                new Dimension(
                    row.getLong(1),
                    row.getBoolean(2),
                    row.getObject(3, OffsetDateTime.class).toInstant()))
        .stream()
        .findFirst()
        .orElse(Dimension.NEW);
  }

  void remember(TableName table, Dimension dimension) {
    session.execute("delete from " + name("dimensions") + OF_TABLE, table.schema(), table.name());
    session.insert(
        name("dimensions"),
        table.schema(),
        table.name(),
        dimension.lastKey(),
        dimension.hasHistory(),
        dimension.lastVersionAt().atOffset(ZoneOffset.UTC));
  }

  /** Stores the new state, or returns false if the generation is not the expected one. */
  private boolean advanceHead(TableName table, long expected, TableState after) {
    if (expected == 0 && !select("generation", "tables", table, row -> true).isEmpty()) {
      return false;
    }
    Arguments arguments = new Arguments(session.dialect());
    String state = arguments.add(new StateDocument(after.origins(), after.checkpoint()).toJson());
    String statement =
        expected == 0
            ? "insert into %s (generation, state, schema_name, table_name) values (%s, %s, %s, %s)"
                .formatted(
                    name("tables"),
                    after.generation(),
                    state,
                    Quote.literal(table.schema()),
                    Quote.literal(table.name()))
            : "update %s set generation = %s, state = %s where %s and generation = %s"
                .formatted(name("tables"), after.generation(), state, isOf(table), expected);
    return session.execute(statement, arguments.bound()) > 0;
  }

  private void create(String ledgerTable, String columns) {
    session.execute("create table " + name(ledgerTable) + " (" + columns + ")");
  }

  <T> List<T> select(
      String columns, String ledgerTable, TableName table, SqlSession.RowReader<T> reader) {
    return session.list(
        "select " + columns + " from " + name(ledgerTable) + " where " + isOf(table), reader);
  }

  /** Tests that a row is of this table. DuckDB would plan a query with bound values twice. */
  static String isOf(TableName table) {
    return "schema_name = %s and table_name = %s"
        .formatted(Quote.literal(table.schema()), Quote.literal(table.name()));
  }

  String name(String ledgerTable) {
    return session.dialect().table(new TableName(SCHEMA, ledgerTable));
  }
}
