package dev.loadlock.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Extract;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Commit;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.StageRequest;
import dev.loadlock.core.target.Write;
import dev.loadlock.sql.ClaimedTable;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.RowWriter;
import dev.loadlock.sql.SqlSession;
import dev.loadlock.sql.SqlStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A stage: a table beside the real one, with all of its columns, so that it can take its place. */
final class DuckDbStage extends SqlStage {
  // Beyond this, a bitmap of the keys takes more memory than it saves time.
  private static final long WIDEST_BITMAP = 1L << 28;

  private final DuckDbCatalog catalog;
  private final String stage;
  private final List<String> created = new ArrayList<>();

  DuckDbStage(ClaimedTable claim, SqlSession session, DuckDbCatalog catalog, StageRequest request) {
    super(claim, session, request);
    this.catalog = catalog;
    stage = newTableName();
  }

  private String newTableName() {
    String name =
        DuckDbCatalog.STAGE_PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
    String quoted = session.dialect().table(new TableName(claim.table().schema(), name));
    created.add(quoted);
    return quoted;
  }

  @Override
  protected String createAside(String query) {
    String aside = newTableName();
    session.execute("create table " + aside + " as " + query);
    return aside;
  }

  @Override
  protected List<Column> columnsOf(TableName other) {
    return catalog.columns(other);
  }

  @Override
  protected String stage() {
    return stage;
  }

  @Override
  protected void stageRows() {
    session.run(
        "create table "
            + stage
            + " as "
            + request.extract().map(this::rowsOf).orElseGet(this::noRows),
        List.of(),
        statement -> StagingProgress.execute(session, statement, request));
  }

  private String noRows() {
    return DuckDbQueries.noRows(stagedColumns());
  }

  private String rowsOf(Extract extract) {
    String rows = LocalEngine.filteredRows(session, extract, request);
    Set<String> loaded = Set.copyOf(request.shape().loaded());
    String selection =
        columns.stream()
            .map(
                column ->
                    loaded.contains(column.name())
                        ? Quote.identifier(column.name())
                        : DuckDbQueries.nullAs(column))
            .collect(joining(", "));
    return "select %s%s from (%s) extracted where %s"
        .formatted(
            selection,
            request.keepsFileColumn() ? ", " + Extract.FILE_COLUMN : "",
            rows,
            request.range().map(conditions()::inRange).orElse("true"));
  }

  @Override
  protected void replaceRows(String query) {
    session.execute("create or replace table " + stage + " as " + query);
  }

  /** Five times as fast as grouping, for the usual key: one integer column without wide gaps. */
  @Override
  protected boolean isProvenUnique(String rows, Measure.RepeatedKeys keys) {
    if (!isOneInteger(keys.columns())) {
      return false;
    }
    String key = Quote.identifier(keys.columns().get(0));
    List<String> ranges =
        session.list(
            "select min(%s), max(%s) from %s staged having count(%s) = count(*) and cast(max(%s) as hugeint) - min(%s) < %d"
                .formatted(key, key, rows, key, key, key, WIDEST_BITMAP),
            row ->
                "cast(%d as bigint), cast(%d as bigint)".formatted(row.getLong(1), row.getLong(2)));
    return !ranges.isEmpty()
        && session.number(
                "select count(*) - bit_count(bitstring_agg(cast(%s as bigint), %s)) from %s staged"
                    .formatted(key, ranges.get(0), rows))
            == 0;
  }

  @Override
  protected void writeRows(Clearance clearance) {
    Commit commit = clearance.commit();
    boolean exists = claim.state().exists();
    RowWriter writer =
        writer(
            counts ->
                RunFailure.retryable(counts + ", so something else changed the table. Run again."));
    boolean replacesPlainTable =
        exists && commit.write() instanceof Write.ReplaceTable && catalog.isPlain(claim.table());
    if (commit.slice().equals(Slice.ALL) && (!exists || replacesPlainTable)) {
      writer.verify("removed", count(storedRows()), clearance.judged().scope());
      writer.verify("written", count(stage), clearance.judged().staged());
      swap();
    } else if (exists) {
      List<DuckDbCatalog.Index> dropped = alterTable();
      writer.write(clearance, rows(commit.slice()));
      dropped.forEach(index -> session.execute(index.definition()));
    } else {
      session.execute("create table " + table + " as " + DuckDbQueries.noRows(columns));
      writer.write(clearance, rows(commit.slice()));
    }
  }

  /** Copies no row. Views survive it, since they find their table by name. */
  private void swap() {
    if (request.keepsFileColumn()) {
      session.execute("alter table " + stage + " drop column " + Extract.FILE_COLUMN);
    }
    session.execute("drop table if exists " + table);
    session.execute(
        "alter table " + stage + " rename to " + Quote.identifier(claim.table().name()));
  }

  /** Returns the indexes that had to go, since DuckDB changes no type on a table that has any. */
  private List<DuckDbCatalog.Index> alterTable() {
    List<Column> retyped = request.shape().retypedFrom(claim.state().columns());
    List<DuckDbCatalog.Index> indexes =
        retyped.isEmpty() ? List.of() : catalog.indexes(claim.table());
    for (DuckDbCatalog.Index index : indexes) {
      session.execute(
          "drop index "
              + session.dialect().table(new TableName(claim.table().schema(), index.name())));
    }
    retyped.forEach(this::retype);
    for (Column column : request.shape().addedTo(claim.state().columns())) {
      session.execute(
          "alter table %s add column %s %s"
              .formatted(table, Quote.identifier(column.name()), DuckDbTypes.name(column.type())));
    }
    return indexes;
  }

  private void retype(Column column) {
    String type = DuckDbTypes.name(column.type());
    try {
      session.execute(
          "alter table %s alter %s type %s using %s"
              .formatted(
                  table,
                  Quote.identifier(column.name()),
                  type,
                  tryCast(Quote.identifier(column.name()), column.type())));
    } catch (RunFailure e) {
      throw new RunFailure(
          "The column %s of %s must become %s. If an index or a constraint uses it, drop that, run again and put it back. %s"
              .formatted(column.name(), claim.table(), column.type(), e.getMessage()),
          e);
    }
  }

  // Only values that are about to be replaced can fail this cast; the others have been verified.
  @Override
  protected String converted(String value, ColumnType from, ColumnType to) {
    return tryCast(value, to);
  }

  private static String tryCast(String value, ColumnType type) {
    return "try_cast(" + value + " as " + DuckDbTypes.name(type) + ")";
  }

  @Override
  public void close() {
    try {
      created.forEach(name -> session.uninterruptible().execute("drop table if exists " + name));
    } catch (RunFailure e) {
      // The next claim drops it. Failing here would hide how the run itself ended.
    }
  }
}
