package dev.loadlock.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.drift.Profiler;
import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.source.Extract;
import dev.loadlock.ports.targets.StageRequest;
import dev.loadlock.sql.ClaimedTable;
import dev.loadlock.sql.ConnectedSession;
import dev.loadlock.sql.HeldExtract;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.RowWriter;
import dev.loadlock.sql.TransactionalStage;
import dev.loadlock.sql.UndoRecorder;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** A stage: a table beside the real one, with all of its columns, so that it can take its place. */
public class DuckDbStage extends TransactionalStage {
  // Beyond this, a bitmap of the keys takes more memory than it saves time.
  private static final long WIDEST_BITMAP = 1L << 28;
  // Below this, its second statement takes longer than the bitmap saves.
  private static final long FEWEST_ROWS_FOR_BITMAP = 20_000;
  private static final long CELLS_PER_PART = 10_000_000;
  // Where the keys are shuffled, each part reads all rows.
  private static final long MOST_PARTS = 8;
  // A temporary table is not compressed, so more rows take less room in the file.
  private static final long MOST_TEMPORARY_ROWS = 1_000_000;

  private final ConnectedSession connected;
  private final DuckDbCatalog catalog;
  private final String stage;
  private final boolean isTemporary;
  private final String kindOfTable;
  private final boolean mayBecomeTable;
  private final Map<List<String>, Boolean> uniqueKeys = new HashMap<>();
  // This only chooses between routes, so it may be out of date.
  private long latestSize;
  private Optional<EarlyFingerprint> fingerprint = Optional.empty();

  /** Stages in a scratch database, for a target that publishes and holds rows elsewhere. */
  protected DuckDbStage(ClaimedTable claim, ScratchDatabase database, StageRequest request) {
    this(claim, database.session(), database.catalog(), request, false);
  }

  DuckDbStage(
      ClaimedTable claim, ConnectedSession session, DuckDbCatalog catalog, StageRequest request) {
    this(claim, session, catalog, request, true);
  }

  private DuckDbStage(
      ClaimedTable claim,
      ConnectedSession session,
      DuckDbCatalog catalog,
      StageRequest request,
      boolean isInTarget) {
    super(claim, new DuckDbWorkbench(session, catalog), request);
    this.catalog = catalog;
    connected = session;
    // These stages never become the table, so writing them to the file would be wasted.
    isTemporary =
        request.write() instanceof Write.Reconcile
            || request.write() instanceof Write.ApplyChanges
            || (claim.state().exists()
                && !(request.write() instanceof Write.ReplaceTable)
                && request.expectedRows().orElse(Long.MAX_VALUE) <= MOST_TEMPORARY_ROWS);
    mayBecomeTable =
        isInTarget
            && !isTemporary
            && request.write().sourceSystem().isEmpty()
            && (!claim.state().exists() || request.write() instanceof Write.ReplaceTable);
    kindOfTable = isTemporary ? "temp table " : "table ";
    stage =
        isTemporary
            ? "temp.main." + DuckDbWorkbench.stageName()
            : session
                .dialect()
                .table(new TableName(claim.table().schema(), DuckDbWorkbench.stageName()));
  }

  @Override
  protected String stage() {
    return stage;
  }

  @Override
  public long size() {
    latestSize = super.size();
    return latestSize;
  }

  @Override
  protected Runnable copyToDisk(String rows) {
    List<Column> all = session.list("describe " + rows, DuckDbCatalog::column);
    Path file =
        request.scratch().resolve("stage-" + UUID.randomUUID() + ".parquet").toAbsolutePath();
    ParquetSpool spool = new ParquetSpool(file, all);
    spool.write(session, rows);
    return () ->
        session.execute(
            "create or replace %stable %s as %s"
                .formatted(rows.startsWith("temp.") ? "temp " : "", rows, spool.query()));
  }

  @Override
  protected void stageRows() {
    if (request.extract().orElse(null) instanceof Extract.InTarget queries) {
      stageQueries(queries);
      return;
    }
    stageFrom(request.extract().map(this::rowsOf).orElseGet(this::noRows));
  }

  /** Creates the stage from a query that can be executed only once. */
  protected void stageFrom(String rows) {
    executeShowingProgress("create " + kindOfTable + stage + " as " + rows);
  }

  protected final void executeShowingProgress(String statement) {
    StagingProgress.execute(connected, statement, request);
  }

  @Override
  protected boolean deletesCheaply() {
    return true;
  }

  private void stageQueries(Extract.InTarget extract) {
    request.progress().report("staging", 0);
    DuckDbQueries.useZone(connected, extract.zone());
    session.atomically(
        () -> {
          session.execute("create " + kindOfTable + stage + " as " + noRows());
          long staged = 0;
          for (String query : extract.queries()) {
            staged +=
                session.execute(
                    "insert into " + stage + " " + rowsOf(new Extract.EmbeddedQuery(query)));
            request.progress().report("staging", staged);
          }
        });
    DuckDbQueries.useZone(connected, ZoneOffset.UTC);
  }

  private String noRows() {
    return DuckDbQueries.noRows(stagedColumns());
  }

  private String rowsOf(Extract extract) {
    if (extract instanceof HeldExtract held) {
      return held.query();
    }
    String rows = LocalEngine.filteredRows(connected, extract, request);
    Set<String> loaded = Set.copyOf(request.shape().loaded());
    List<Column> markers = new ArrayList<>(request.write().markers(columns));
    markers.addAll(request.rowLinks());
    String selection =
        Stream.concat(columns.stream(), markers.stream())
            .map(
                column ->
                    loaded.contains(column.name()) || markers.contains(column)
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
    session.execute("create or replace " + kindOfTable + stage + " as " + query);
  }

  @Override
  public Measures measure(Slice slice, Write write, Set<Measure> measures) {
    uniqueKeys.clear();
    return super.measure(slice, write, measures);
  }

  /** Uses a bitmap, five times as fast as grouping, if the key is one integer without wide gaps. */
  @Override
  protected boolean isProvenUnique(String rows, Measure.RepeatedKeys keys) {
    if (!isOneInteger(keys.columns())) {
      return false;
    }
    // A check and the write often ask about the same key.
    return uniqueKeys.computeIfAbsent(
        List.of(rows, keys.columns().get(0)),
        any -> isUnique(rows, Quote.identifier(keys.columns().get(0))));
  }

  private boolean isUnique(String rows, String key) {
    if (latestSize > 0 && latestSize < FEWEST_ROWS_FOR_BITMAP) {
      return session.number(
              "select count(*) - count(distinct %s) from %s staged".formatted(key, rows))
          == 0;
    }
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

  /** A join that spills takes three times as long, and a range skips the others' row groups. */
  @Override
  protected List<String> partsToJoin(List<String> key) {
    Optional<String> integer =
        key.stream().filter(part -> isOneInteger(List.of(part))).findFirst().map(Quote::identifier);
    long parts = Math.min(MOST_PARTS, 1 + size() * columns.size() / CELLS_PER_PART);
    if (!claim.state().exists() || integer.isEmpty() || parts == 1) {
      return super.partsToJoin(key);
    }
    String name = integer.get();
    List<Long> bounds =
        session.list(
            "select cast(lowest + (highest - lowest) * range // %2$d as bigint) as bound from (select cast(min(%1$s) as hugeint) as lowest, max(%1$s) as highest from %3$s), range(1, %2$d) order by bound"
                .formatted(name, parts, stage),
            row -> row.getLong(1));
    List<String> ranges = new ArrayList<>(List.of(name + " is null"));
    String rest = name + " is not null";
    for (long bound : bounds) {
      ranges.add(rest + " and " + name + " < " + bound);
      rest = name + " >= " + bound;
    }
    ranges.add(rest);
    // The rows that were staged last are the likeliest not to have been spilled.
    Collections.reverse(ranges);
    return ranges;
  }

  /** Drift keeps only one core busy, so the others hash a large stage for undo meanwhile. */
  @Override
  public Profiler profiler(Write write) {
    if (mayBecomeTable
        && fingerprint.isEmpty()
        && !session.isInGroupTransaction()
        && latestSize * columns.size() >= EarlyFingerprint.FEWEST_CELLS
        && (!claim.state().exists() || catalog.isPlain(claim.table()))) {
      fingerprint = Optional.of(new EarlyFingerprint(connected, stage, columns));
    }
    return super.profiler(write);
  }

  private void stopFingerprint() {
    fingerprint.ifPresent(EarlyFingerprint::close);
    fingerprint = Optional.empty();
  }

  @Override
  protected void writeRows(Clearance clearance, UndoRecorder undo) {
    ViewsOfColumns views = ViewsOfColumns.working(session, claim.table(), droppedColumns());
    changeTable(clearance, undo);
    views.refuseIfBroken();
  }

  private void changeTable(Clearance clearance, UndoRecorder undo) {
    Commit commit = clearance.commit();
    boolean exists = claim.state().exists();
    RowWriter writer =
        writer(
            commit.write(),
            counts ->
                RunFailure.retryable(counts + ", so something else changed the table. Run again."));
    boolean replacesPlainTable =
        exists && commit.write() instanceof Write.ReplaceTable && catalog.isPlain(claim.table());
    if (commit.slice().equals(Slice.ALL)
        && mayBecomeTable
        && !dependsOnGroup()
        && !mayBeReadByChildren(commit.write())
        && (!exists || replacesPlainTable)) {
      long stored = exists ? count(table) : 0;
      writer.verify("removed", stored, clearance.judged().scope());
      long rows = count(stage);
      writer.verify("written", rows, clearance.judged().staged());
      fingerprint
          .filter(any -> undo.isOn())
          .flatMap(early -> early.sumOfHashes(rows))
          .ifPresent(sum -> undo.tableWillHave(rows, sum));
      stopFingerprint();
      if (exists) {
        undo.setTableAside(stored);
      }
      becomeTable();
      return;
    }
    stopFingerprint();
    if (exists) {
      Optional<MatchedRows> matched = matchedBy(commit);
      undo.copyWhatChanges(matched.map(MatchedRows::rows).orElseGet(this::storedRows));
      List<DuckDbCatalog.Index> dropped = alterTable();
      if (matched.isPresent()) {
        MatchedRows met = matched.get();
        writer.merge(clearance, met.key(), met.staged(), met.rows(), met.changing(writer.loaded()));
        met.drop();
      } else {
        writer.write(clearance, rows(commit.slice()));
      }
      dropped.forEach(this::restore);
    } else {
      session.execute("create table " + table + " as " + DuckDbQueries.noRows(columns));
      writer.write(clearance, rows(commit.slice()));
    }
  }

  /** A child table that is judged later looks here for the keys that it must replace. */
  private boolean mayBeReadByChildren(Write write) {
    return request.rowLinks().contains(Extract.ROW) && write.joinKey().isPresent();
  }

  private Optional<MatchedRows> matchedBy(Commit commit) {
    return commit.write() instanceof Write.Upsert upsert
            && !upsert.removes()
            && columns.equals(claim.state().columns())
        ? MatchedRows.of(bench, conditions(), upsert.key(), rows(commit.slice()), table)
        : Optional.empty();
  }

  /** Renames the stage to the table. Views survive, since they find their table by name. */
  private void becomeTable() {
    for (Column helper : TableShape.lacking(stagedColumns(), columns)) {
      session.execute("alter table " + stage + " drop column " + helper.name());
    }

    session.execute(
        "alter table " + stage + " rename to " + Quote.identifier(claim.table().name()));
  }

  /** Retypes, adds and drops columns, and returns the indexes that had to be dropped for that. */
  private List<DuckDbCatalog.Index> alterTable() {
    List<Column> retyped = request.shape().retypedFrom(claim.state().columns());
    List<DuckDbCatalog.Index> indexes =
        retyped.isEmpty() && droppedColumns().isEmpty()
            ? List.of()
            : catalog.dropIndexes(claim.table());
    retyped.forEach(this::retype);
    for (Column column : request.shape().addedTo(claim.state().columns())) {
      session.execute(bench.adding(claim.table(), column));
    }
    droppedColumns()
        .forEach(
            column ->
                executeForDrop(
                    "alter table " + table + " drop column " + Quote.identifier(column.name())));
    return indexes;
  }

  private void restore(DuckDbCatalog.Index index) {
    if (droppedColumns().isEmpty()) {
      session.execute(index.definition());
    } else {
      executeForDrop(index.definition());
    }
  }

  private void executeForDrop(String statement) {
    try {
      session.execute(statement);
    } catch (RunFailure e) {
      throw new RunFailure(
          e.kind(),
          "drop_columns cannot drop %s from %s. If an index or a constraint is in the way, drop that and run again. %s"
              .formatted(
                  droppedColumns().stream().map(Column::name).collect(joining(", ")),
                  claim.table(),
                  e.getMessage()),
          e);
    }
  }

  private void retype(Column column) {
    try {
      session.execute(bench.retyping(claim.table(), column, storedType(column)));
    } catch (RunFailure e) {
      throw new RunFailure(
          "The column %s of %s must become %s. If an index or a constraint uses it, drop that, run again and put it back. %s"
              .formatted(column.name(), claim.table(), column.type(), e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    stopFingerprint();
    try {
      session.uninterruptible().execute("drop table if exists " + stage);
    } catch (RunFailure e) {
      // The next claim drops it. Failing here would hide how the run itself ended.
    }
  }

  /** DuckDB knows no size before a checkpoint, so this goes by the first rows as text. */
  @Override
  protected long bytesOf(String quotedTable, long rows) {
    long sampled = Math.min(rows, 1_000);
    if (sampled == 0) {
      return 0;
    }
    long bytes =
        session.number(
            "select coalesce(sum(strlen(concat(unpack(cast(columns(*) as varchar))))), 0) from (select * from %s limit %d)"
                .formatted(quotedTable, sampled));
    return rows * Math.max(1, bytes / sampled);
  }
}
