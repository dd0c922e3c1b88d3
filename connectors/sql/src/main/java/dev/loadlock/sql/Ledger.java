package dev.loadlock.sql;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.table.Heading;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Commit;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.core.target.LoadedFile;
import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.core.target.TableState;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What keeps loads right, in the target's {@code _loadlock} schema. It commits with the rows. */
public record Ledger(SqlSession session) {
  public static final String SCHEMA = TableName.RESERVED_PREFIX;
  private static final int FORMAT_VERSION = 1;
  private static final String KEY = "schema_name varchar not null, table_name varchar not null, ";
  private static final String OF_TABLE = " where schema_name = ? and table_name = ?";

  private record Head(long generation, Optional<StoredCursor> cursor) {}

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
    create(
        "tables", KEY + "generation bigint not null, cursor_column varchar, cursor_value varchar");
    create(
        "columns",
        KEY
            + "column_name varchar not null, heading varchar not null, occurrence integer not null, typed boolean not null, added_later boolean not null");
    create(
        "files",
        KEY + "file_name varchar not null, stamp varchar not null, digest varchar not null");
    create(CommitLog.NAME, KEY + CommitLog.COLUMNS);
    create(
        "dimensions",
        KEY
            + "last_key bigint not null, has_history boolean not null, last_version_at timestamptz not null");
    create(KeptLog.NAME, KEY + KeptLog.COLUMNS);
    session.execute("insert into " + name("format") + " values (?)", FORMAT_VERSION);
  }

  /** Refuses data that a newer release wrote. */
  public void verifyFormat(String target) {
    long version = session.number("select max(version) from " + name("format"));
    if (version > FORMAT_VERSION) {
      throw RunFailure.refused(
          "The %s data in %s has format version %d, and this Loadlock reads up to %d. Upgrade Loadlock."
              .formatted(SCHEMA, target, version, FORMAT_VERSION));
    }
  }

  /** The state of a table that has these columns now. */
  public TableState state(TableName table, List<Column> columns) {
    Head head = head(table);
    if (columns.isEmpty()) {
      return TableState.absent(head.generation());
    }
    Map<String, ColumnOrigin> origins = new HashMap<>();
    select(
            "column_name, heading, occurrence, typed, added_later",
            "columns",
            table,
            row ->
                Map.entry(
                    row.getString(1),
                    new ColumnOrigin(
                        new Heading(row.getString(2), row.getInt(3)),
                        row.getBoolean(4),
                        row.getBoolean(5))))
        .forEach(origin -> origins.put(origin.getKey(), origin.getValue()));
    origins.keySet().retainAll(columns.stream().map(Column::name).collect(Collectors.toSet()));
    Map<String, LoadedFile> files = new HashMap<>();
    select(
            "file_name, stamp, digest",
            "files",
            table,
            row -> new LoadedFile(row.getString(1), row.getString(2), row.getString(3)))
        .forEach(file -> files.put(file.name(), file));
    return new TableState(head.generation(), columns, origins, head.cursor(), files);
  }

  /** Writes a commit's bookkeeping. Call it in the transaction that writes its rows. */
  public void record(TableName table, Commit commit, TableState before, TableState after) {
    boolean isFirst = commit.generation() == 0;
    if (!advanceHead(table, commit.generation(), after)) {
      throw RunFailure.retryable(
          "Another run published to " + table + " in the meantime. Run again.");
    }
    if (!before.exists() || !before.origins().equals(after.origins())) {
      if (!isFirst) {
        delete("columns", table);
      }
      insert(
          "columns",
          table,
          after.origins().entrySet().stream()
              .map(
                  e ->
                      List.of(
                          e.getKey(),
                          e.getValue().heading().text(),
                          e.getValue().heading().occurrence(),
                          e.getValue().typed(),
                          e.getValue().addedLater())));
    }
    recordFiles(table, before, after, isFirst);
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
    delete("dimensions", table);
    insert(
        "dimensions",
        table,
        Stream.of(
            List.of(
                dimension.lastKey(),
                dimension.hasHistory(),
                dimension.lastVersionAt().atOffset(ZoneOffset.UTC))));
  }

  /** False, with nothing changed, unless the table's generation is the expected one. */
  private boolean advanceHead(TableName table, long expected, TableState after) {
    if (expected == 0 && head(table).generation() != 0) {
      return false;
    }
    String statement =
        expected == 0
            ? "insert into %s (generation, cursor_column, cursor_value, schema_name, table_name) values (?, ?, ?, ?, ?)"
            : "update %s set generation = ?, cursor_column = ?, cursor_value = ?"
                + OF_TABLE
                + " and generation = "
                + expected;
    return session.execute(
            statement.formatted(name("tables")),
            after.generation(),
            after.cursor().map(StoredCursor::column).orElse(null),
            after.cursor().map(StoredCursor::value).orElse(null),
            table.schema(),
            table.name())
        > 0;
  }

  private void recordFiles(TableName table, TableState before, TableState after, boolean isFirst) {
    boolean onlyAdds =
        before.exists() && after.files().entrySet().containsAll(before.files().entrySet());
    if (!onlyAdds && !isFirst) {
      delete("files", table);
    }
    insert(
        "files",
        table,
        after.files().values().stream()
            .filter(file -> !onlyAdds || !before.files().containsKey(file.name()))
            .map(file -> List.of(file.name(), file.stamp(), file.digest())));
  }

  private Head head(TableName table) {
    List<Head> heads =
        select(
            "generation, cursor_column, cursor_value",
            "tables",
            table,
            row ->
                new Head(
                    row.getLong(1),
                    row.getString(2) == null
                        ? Optional.empty()
                        : Optional.of(new StoredCursor(row.getString(2), row.getString(3)))));
    return heads.isEmpty() ? new Head(0, Optional.empty()) : heads.get(0);
  }

  private void create(String ledgerTable, String columns) {
    session.execute("create table " + name(ledgerTable) + " (" + columns + ")");
  }

  private <T> List<T> select(
      String columns, String ledgerTable, TableName table, SqlSession.RowReader<T> reader) {
    return session.list(
        "select " + columns + " from " + name(ledgerTable) + OF_TABLE,
        reader,
        table.schema(),
        table.name());
  }

  private void delete(String ledgerTable, TableName table) {
    session.execute("delete from " + name(ledgerTable) + OF_TABLE, table.schema(), table.name());
  }

  private void insert(String ledgerTable, TableName table, Stream<List<?>> rows) {
    session.insert(
        name(ledgerTable),
        rows.map(
                row ->
                    Stream.<Object>concat(Stream.of(table.schema(), table.name()), row.stream())
                        .toList())
            .toList());
  }

  private String name(String ledgerTable) {
    return session.dialect().table(new TableName(SCHEMA, ledgerTable));
  }
}
