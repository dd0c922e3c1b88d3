package dev.loadlock.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.Measures;
import dev.loadlock.core.gate.Tally;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Extract;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Commit;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.StageRequest;
import dev.loadlock.core.target.TableState;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Words;
import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.Ledger;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.RowWriter;
import dev.loadlock.sql.SqlSession;
import dev.loadlock.sql.Tallies;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A stage: a table beside the real one, with all of its columns, so that it can take its place. */
final class DuckDbStage implements Stage {
  // Beyond this, a bitmap of the keys takes more memory than it saves time.
  private static final long WIDEST_BITMAP = 1L << 28;

  private final DuckDbClaim claim;
  private final SqlSession session;
  private final DuckDbCatalog catalog;
  private final StageRequest request;
  private final List<Column> columns;
  private final Conditions conditions;
  private final String stage;
  private final String table;

  DuckDbStage(DuckDbClaim claim, SqlSession session, DuckDbCatalog catalog, StageRequest request) {
    this.claim = claim;
    this.session = session;
    this.catalog = catalog;
    this.request = request;
    columns = request.shape().columns();
    conditions = new Conditions(session.dialect(), columns);
    String name =
        DuckDbCatalog.STAGE_PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
    stage = session.dialect().table(new TableName(claim.table().schema(), name));
    table = session.dialect().table(claim.table());
  }

  void fill() {
    if (!(request.write() instanceof Write.ReplaceTable)) {
      request.shape().retypedFrom(claim.state().columns()).forEach(this::verifyStoredValuesSurvive);
    }
    if (columns.isEmpty()) {
      return;
    }
    session.run(
        "create table "
            + stage
            + " as "
            + request.extract().map(this::rowsOf).orElseGet(this::noRows),
        List.of(),
        statement -> StagingProgress.execute(session, statement, request));
  }

  private String noRows() {
    Stream<Column> file = Stream.of(new Column(Extract.FILE_COLUMN, ColumnType.INTEGER));
    return DuckDbQueries.noRows(
        request.keepsFileColumn() ? Stream.concat(columns.stream(), file).toList() : columns);
  }

  private String rowsOf(Extract extract) {
    String rows;
    try {
      rows = EmbeddedExtract.queryOf(extract, session.connection());
    } catch (SQLException e) {
      throw session.dialect().explain(e, session.showValues());
    }
    if (request.where().isPresent()) {
      DuckDbQueries.verifyFilter(session, request.where().get(), request.extractColumns());
      rows = DuckDbQueries.filtered(rows, request.where().get());
    }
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
            request.range().map(conditions::inRange).orElse("true"));
  }

  private void verifyStoredValuesSurvive(Column retyped) {
    ColumnType old = claim.state().columns().get(columns.indexOf(retyped)).type();
    String name = Quote.identifier(retyped.name());
    long altered =
        session.number(
            "select count(*) from %s where try_cast(try_cast(%s as %s) as %s) is distinct from %s"
                .formatted(
                    table, name, DuckDbTypes.name(retyped.type()), DuckDbTypes.name(old), name));
    if (altered > 0) {
      throw new RunFailure(
          "The column %s of %s would have to change from %s to %s, which would alter %s. Set its type to \"text\" in columns, or load everything again with --full-refresh."
              .formatted(
                  retyped.name(),
                  claim.table(),
                  old,
                  retyped.type(),
                  Words.count(altered, "stored value")));
    }
  }

  @Override
  public Optional<Bounds> bounds(String column, Slice slice) {
    if (request.extract().isEmpty()) {
      return Optional.empty();
    }
    String name = Quote.identifier(column);
    return session
        .list(
            "select cast(min(%s) as varchar), cast(max(%s) as varchar) from %s staged having count(%s) > 0"
                .formatted(name, name, rows(slice), name),
            row -> new Bounds(row.getString(1), row.getString(2)))
        .stream()
        .findFirst();
  }

  @Override
  public long keepOnly(Slice slice) {
    return session.execute(
        "delete from %s as sliced where not %s"
            .formatted(stage, conditions.inSlice(slice, stage, "sliced")));
  }

  @Override
  public long dropStored(String cursorColumn, List<String> identity) {
    Set<String> stored =
        claim.state().columns().stream().map(Column::name).collect(Collectors.toSet());
    if (!stored.contains(cursorColumn)) {
      return 0;
    }
    String cursor = Quote.identifier(cursorColumn);
    String candidates =
        "(select * from %s stored where %s is null or %s >= (select min(%s) from %s))"
            .formatted(storedRows(), cursor, cursor, cursor, stage);
    if (session.number("select count(*) from " + candidates) == 0) {
      return 0;
    }
    List<String> compared = identity.stream().filter(stored::contains).toList();
    return rebuild(StageRewrites.withoutStored(stage, candidates, compared));
  }

  @Override
  public long keepNewest(
      List<String> key, Optional<String> newestBy, Map<String, Set<Integer>> absentFrom) {
    List<String> order = new ArrayList<>(newestBy.stream().toList());
    if (request.keepsFileColumn()) {
      order.add(Extract.FILE_COLUMN);
    }
    String stored =
        request.write() instanceof Write.Upsert
            ? storedRows()
            : "(" + DuckDbQueries.noRows(columns) + ")";
    return rebuild(StageRewrites.newest(stage, stored, key, order, absentFrom));
  }

  private long rebuild(String query) {
    long before = count(stage);
    session.execute("create or replace table " + stage + " as " + query);
    return before - count(stage);
  }

  @Override
  public Measures measure(Slice slice, Write write, Set<Measure> measures) {
    if (columns.isEmpty()) {
      return new Measures(
          0,
          0,
          measures.stream().collect(Collectors.toMap(measure -> measure, measure -> Tally.ZERO)));
    }
    String rows = rows(slice);
    Tallies.Result staged =
        new Tallies(session, rows).take(measures, keys -> isUniqueByBitmap(rows, keys));
    long scope =
        session.number(
            "select count(*) from %s stored where %s"
                .formatted(storedRows(), conditions.inScope(write, "stored", rows)));
    return new Measures(staged.rows(), scope, staged.tallies());
  }

  /** Five times as fast as grouping, for the usual key: one integer column without wide gaps. */
  private boolean isUniqueByBitmap(String rows, Measure.RepeatedKeys keys) {
    if (columns.stream()
        .noneMatch(c -> keys.columns().equals(List.of(c.name())) && c.type().isInteger())) {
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
  public void publish(Clearance clearance) {
    Commit commit = clearance.commit();
    TableState before = claim.state();
    TableState after = before.after(commit, request.shape());
    session.inTransaction(
        () -> {
          new Ledger(session).record(DuckDbTarget.key(claim.table()), commit, before, after);
          if (!columns.isEmpty()) {
            writeRows(clearance);
          }
        });
    claim.committed(after);
  }

  private void writeRows(Clearance clearance) {
    Commit commit = clearance.commit();
    boolean exists = claim.state().exists();
    RowWriter writer = new RowWriter(session, conditions, claim.table(), request.shape().loaded());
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
              .formatted(table, Quote.identifier(column.name()), type, converted(column)));
    } catch (RunFailure e) {
      throw new RunFailure(
          "The column %s of %s must become %s. If an index or a constraint uses it, drop that, run again and put it back. %s"
              .formatted(column.name(), claim.table(), column.type(), e.getMessage()),
          e);
    }
  }

  private String rows(Slice slice) {
    return slice.equals(Slice.ALL)
        ? stage
        : "(select * from %s sliced where %s)"
            .formatted(stage, conditions.inSlice(slice, stage, "sliced"));
  }

  /** The table's rows as they will be once its columns have changed. */
  private String storedRows() {
    List<Column> stored = claim.state().columns();
    if (stored.equals(columns)) {
      return table;
    }
    if (stored.isEmpty()) {
      return "(" + DuckDbQueries.noRows(columns) + ")";
    }
    return Stream.concat(
            columns.stream()
                .limit(stored.size())
                .map(c -> converted(c) + " as " + Quote.identifier(c.name())),
            request.shape().addedTo(stored).stream().map(DuckDbQueries::nullAs))
        .collect(joining(", ", "(select ", " from " + table + ")"));
  }

  // Only values that are about to be replaced can fail this cast; the others have been verified.
  private static String converted(Column column) {
    return "try_cast("
        + Quote.identifier(column.name())
        + " as "
        + DuckDbTypes.name(column.type())
        + ")";
  }

  private long count(String rows) {
    return session.number("select count(*) from " + rows + " counted");
  }

  @Override
  public void close() {
    try {
      session.uninterruptible().execute("drop table if exists " + stage);
    } catch (RunFailure e) {
      // The next claim drops it. Failing here would hide how the run itself ended.
    }
  }
}
