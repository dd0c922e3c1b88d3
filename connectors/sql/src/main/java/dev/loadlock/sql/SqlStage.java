package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.checkpoint.TableSignature;
import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.drift.Profiler;
import dev.loadlock.core.measure.Bounds;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.measure.RowRule;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.source.Extract;
import dev.loadlock.ports.targets.ComparisonRequest;
import dev.loadlock.ports.targets.Differences;
import dev.loadlock.ports.targets.FailedRows;
import dev.loadlock.ports.targets.QuarantineCandidates;
import dev.loadlock.ports.targets.RangeBalance;
import dev.loadlock.ports.targets.Stage;
import dev.loadlock.ports.targets.StageEditor;
import dev.loadlock.ports.targets.StageRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage that is a table of the target's own database, with all the columns of the real one. An
 * engine supplies how rows get into it, and how they get from there into the table.
 */
public abstract class SqlStage implements Stage, StageEditor {

  protected final ClaimedTable claim;
  protected final SqlSession session;
  protected final Workbench bench;
  protected final StageRequest request;

  /** The table's columns once the stage is published. */
  protected final List<Column> columns;

  /** The table's quoted name. */
  protected final String table;

  private Optional<SqlSuspects> suspects = Optional.empty();

  private @Nullable Reconciliation reconciliation;
  private long reconciledRows;
  private final boolean wasMadeInGroup;
  private Optional<Removal> removal = Optional.empty();
  private boolean lostRowsInGroup;
  private Optional<String> removalMadeInGroup = Optional.empty();

  protected SqlStage(ClaimedTable claim, Workbench bench, StageRequest request) {
    this.claim = claim;
    this.bench = bench;
    session = bench.session();
    this.request = request;
    wasMadeInGroup = session.isInGroupTransaction();
    columns = request.shape().columns();
    table = session.dialect().table(claim.table());
  }

  /** Returns the quoted name of the table that holds the staged rows now. */
  protected abstract String stage();

  /** Creates that table, with {@link #stagedColumns} and the extract's rows. */
  protected abstract void stageRows();

  /** Puts a query's rows in place of the staged ones, which it may read. */
  protected abstract void replaceRows(String query);

  /** Returns true if the engine can prove cheaply that a key does not repeat. */
  protected abstract boolean isProvenUnique(String rows, Measure.RepeatedKeys keys);

  /** Returns whether a staged column is known to have no NULL, without a scan. */
  protected boolean isProvenFull(String column) {
    return false;
  }

  /** Returns rows, for a FROM clause, that hold these columns' lowest and highest staged values. */
  protected String rowsWithExtremes(List<Column> wanted) {
    return stage();
  }

  /** Drops the staged rows that meet a condition, and returns how many. */
  protected long dropRows(String alias, String condition) {
    return bench.delete(stage(), alias, condition);
  }

  /** Returns whether dropping a few staged rows costs less than copying the others. */
  protected boolean deletesCheaply() {
    return false;
  }

  /** Splits the join of the stage with its table: each row meets one of these conditions. */
  protected List<String> partsToJoin(List<String> key) {
    return List.of("true");
  }

  /** Returns what earlier runs of a dimension have left for this one. */
  protected abstract Ledger.Dimension dimension();

  /** Lets an engine keep other writers out. It is called before a write's scope is counted. */
  protected void holdScope(Write write) {}

  /** Whether the table may store other values than it is given, as a trigger can make it. */
  protected boolean mayAlterRows() {
    return false;
  }

  protected Conditions conditions() {
    return new Conditions(session.dialect(), columns);
  }

  /** Stages the rows. If that fails, it leaves nothing behind. */
  public final SqlStage filled() {
    try {
      if (!(request.write() instanceof Write.ReplaceTable)) {
        request
            .shape()
            .retypedFrom(claim.state().columns())
            .forEach(
                column ->
                    new Retyping(bench, claim.table())
                        .verify(
                            column,
                            storedType(column),
                            request.write().sourceSystem().isPresent()
                                ? "Set its type to \"text\" in columns, or cast it in the query."
                                : "Set its type to \"text\" in columns, or load everything again with --full-refresh."));
      }
      refuseRowsOfNoSystem();
      if (!columns.isEmpty()) {
        stageRows();
      }
      if (request.write() instanceof Write.ApplyChanges write
          && request.extract().filter(rows -> !(rows instanceof HeldExtract)).isPresent()) {
        new AppliedChanges(this, write).fillUnsent();
      }
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Refuses stored rows without a source system, which a run would not replace but double. */
  private void refuseRowsOfNoSystem() {
    Optional<String> lacked =
        request.shape().addedTo(claim.state().columns()).stream()
            .map(Column::name)
            .filter(name -> !request.shape().loaded().contains(name))
            .findFirst();
    if (request.write().sourceSystem().isPresent()
        && claim.state().exists()
        && lacked.isPresent()
        && count(table) > 0) {
      throw new RunFailure(
          "%s has rows, but not the column %s, so a run cannot tell which of them are its own. Add and fill that column, or empty the table."
              .formatted(claim.table(), lacked.get()));
    }
  }

  @Override
  public long size() {
    return columns.isEmpty() ? 0 : count(stage());
  }

  @Override
  public Tally outside(List<CursorRange> ranges) {
    return new OutOfScopeRows(session, conditions(), stage()).outside(ranges);
  }

  @Override
  public void dropOutside(List<CursorRange> ranges, int firstPosition) {
    dropRows(
        "staged",
        "%s >= %d and not %s"
            .formatted(
                Extract.FILE_COLUMN,
                firstPosition,
                new OutOfScopeRows(session, conditions(), stage()).isInside(ranges)));
  }

  @Override
  public Tally keyless(List<String> key) {
    return new OutOfScopeRows(session, conditions(), stage())
        .keyless(key, request.shape().loaded());
  }

  @Override
  public Optional<Bounds> bounds(String column, Slice slice) {
    return request.extract().flatMap(any -> bounds(column, rows(slice)));
  }

  @Override
  public Optional<Bounds> storedBounds(CursorRange range) {
    return claim.state().exists()
        ? bounds(
            range.column(),
            "(select * from %s stored where %s)"
                .formatted(storedRows(), conditions().inRange(range)))
        : Optional.empty();
  }

  private Optional<Bounds> bounds(String column, String rows) {
    String value = conditions().ordered(column);
    ColumnType type = conditions().typeOf(column);
    return session
        .list(
            "select %s, %s from %s staged having count(%s) > 0"
                .formatted(
                    session.dialect().text("min(" + value + ")", type),
                    session.dialect().text("max(" + value + ")", type),
                    rows,
                    value),
            row -> new Bounds(row.getString(1), row.getString(2)))
        .stream()
        .findFirst();
  }

  @Override
  public List<String> highest(String column, int rows) {
    if (request.extract().isEmpty()) {
      return List.of();
    }
    return session.list(
        "select %s from (select %2$s as top_value from %3$s staged where %2$s is not null order by 1 desc limit %4$d) top_rows order by top_value desc"
            .formatted(
                session.dialect().text("top_value", conditions().typeOf(column)),
                conditions().ordered(column),
                stage(),
                rows),
        row -> row.getString(1));
  }

  @Override
  public RangeBalance balance(CursorRange range, List<String> identity) {
    return new Deduplication(this).balance(range, identity);
  }

  @Override
  public long countUnstored(Slice slice, List<String> key) {
    return session.number(
        "select count(*) from %s staged where not %s"
            .formatted(
                rows(slice),
                conditions()
                    .hasKeyIn(
                        conditions().partners(session, storedRows(), rows(slice), key),
                        "staged",
                        key)));
  }

  @Override
  public long dropOutdated(Slice slice, List<String> key, CursorRange versions) {
    String column = versions.column();
    Conditions conditions = conditions();
    List<Conditions.Match> newer = new ArrayList<>();
    key.forEach(part -> newer.add(conditions.match("staged", part)));
    newer.add(
        new Conditions.Match(
            conditions.ordered(Conditions.FOUND, column),
            found -> found + " > " + conditions.ordered("staged", column)));
    return dropRows(
        "staged",
        conditions.inSlice(slice, stage(), "staged")
            + " and "
            + Conditions.some(
                "(select * from %s stored where %s)"
                    .formatted(storedRows(), conditions.inRange(versions)),
                newer));
  }

  @Override
  public long dropKnown(Slice slice, List<String> identity) {
    return new Deduplication(this).dropKnown(slice, identity);
  }

  @Override
  public long keepOnly(Slice slice) {
    return dropRows("sliced", "not " + conditions().inSlice(slice, stage(), "sliced"));
  }

  @Override
  public long dropStored(String cursorColumn, List<String> identity) {
    return new Deduplication(this).dropStored(cursorColumn, identity);
  }

  @Override
  public long keepNewest(
      List<String> key, Optional<String> newestBy, Map<String, Set<Integer>> absentFrom) {
    return new Deduplication(this).keepNewest(key, newestBy, absentFrom);
  }

  long rebuild(String query) {
    long before = count(stage());
    replaceRows(query);
    return before - count(stage());
  }

  @Override
  public Measures measure(Slice slice, Write write, Set<Measure> measures) {
    if (columns.isEmpty()) {
      return new Measures(0, 0, MeasureQueries.Result.ofNoRows(measures).tallies());
    }
    String rows = rows(slice);
    MeasureQueries.Result staged =
        request.extract().isEmpty()
            ? MeasureQueries.Result.ofNoRows(measures)
            : new MeasureQueries(breaches(slice, write))
                .take(
                    measures,
                    measure -> isProvenZero(rows, measure),
                    () -> rows.equals(stage()) ? size() : count(rows));
    String inScope = conditions().inScope(write, "stored", rows);
    holdScope(write);
    if (write instanceof Write.ApplyChanges changes) {
      return new AppliedChanges(this, changes).measure(staged);
    }
    if (write.removes()) {
      return removal.orElseThrow().measure(write, rows, staged, measures);
    }
    long scope = claim.state().exists() ? countScope(write, inScope) : 0;
    for (Measure measure : measures) {
      if (measure instanceof Measure.LostKeys keys) {
        staged.tallies().put(keys, new KeyLoss(this, write, keys.columns()).tally(scope));
      } else if (measure instanceof Measure.SettledRows settled) {
        staged
            .tallies()
            .put(
                settled,
                scope == 0
                    ? Tally.ZERO
                    : new MeasureQueries(breaches(slice, write))
                        .settledRows(
                            settled.column(),
                            "(select * from %s stored where %s)".formatted(storedRows(), inScope)));
      }
    }
    if (!(write instanceof Write.Reconcile reconcile)) {
      return new Measures(staged.rows(), scope, staged.tallies());
    }
    // A stage only ever loses rows, so the same number means the same rows.
    if (reconciliation == null || reconciledRows != staged.rows()) {
      reconciliation = new Reconciliation(this, reconcile, rows, storedRows(), sparedRows());
      reconciledRows = staged.rows();
    }
    return new Measures(
        staged.rows(), scope, staged.tallies(), Optional.of(reconciliation.changes().delta()));
  }

  /** Counts the stored rows, called {@code stored}, that meet the condition of a write's scope. */
  protected long countScope(Write write, String inScope) {
    return count(
        inScope.equals("true")
            ? storedRows()
            : "(select 1 from %s stored where %s)".formatted(storedRows(), inScope));
  }

  private boolean isProvenZero(String rows, Measure measure) {
    return measure instanceof Measure.RepeatedKeys keys
        ? isProvenUnique(rows, keys)
        : measure instanceof RowRule.Required required && isProvenFull(required.key());
  }

  @Override
  public Profiler profiler(Write write) {
    return new SqlProfiler(this, write);
  }

  @Override
  public double shareStoredIn(String stagedColumn, String storedColumn, List<String> key) {
    return openStoredRows() ? new ValueOverlap(this, stagedColumn, storedColumn).share(key) : 0;
  }

  /**
   * Makes the stored rows readable. Returns false if that would cost too much for what drift learns
   * from them.
   */
  protected boolean openStoredRows() {
    return true;
  }

  @Override
  public FailedRows offenders(Slice slice, Write write, Map<Measure, String> reasons, int limit) {
    return reasons.isEmpty() || !request.showValues()
        ? FailedRows.NONE
        : new MeasureQueries(breaches(slice, write))
            .offenders(request.shape().loaded(), reasons, limit);
  }

  @Override
  public QuarantineCandidates suspects(
      Map<Measure, String> reasons, QuarantineCandidates.Repeats repeats) {
    suspects = Optional.of(new SqlSuspects(this, reasons, repeats));
    return suspects.get();
  }

  @Override
  public void findRemoved(List<String> key, Stage sourceKeys) {
    SqlStage source = (SqlStage) sourceKeys;
    remove(
        Removal.of(
            this, key, "not " + source.conditions().hasKeyIn(source.stage(), "stored", key)));
  }

  @Override
  public long keepChildrenOf(Stage parent, String link) {
    String hasParent =
        "exists (select 1 from %s parents where parents.%s = staged.%s)"
            .formatted(((SqlStage) parent).stage(), link, Extract.PARENT_ROW.name());
    if (!session.isInGroupTransaction()) {
      return dropRows("staged", "not " + hasParent);
    }
    lostRowsInGroup = true;
    return rebuild("select * from %s staged where %s".formatted(stage(), hasParent));
  }

  @Override
  public void findRemovedChildren(
      List<String> key, Stage parent, List<String> parentKey, String link) {
    SqlStage parents = (SqlStage) parent;
    String parts =
        IntStream.range(0, key.size())
            .mapToObj(
                i -> Quote.identifier(parentKey.get(i)) + " as " + Quote.identifier(key.get(i)))
            .collect(joining(", "));
    String touched =
        Stream.concat(
                Stream.of(
                    "(select * from %s listing where %s is not null)"
                        .formatted(parents.stage(), link)),
                parents.removal.map(Removal::rows).stream())
            .map(rows -> "select %s from %s parents".formatted(parts, rows))
            .collect(joining(" union all ", "(", ")"));
    Removal gone =
        Removal.of(
            this, key, new Conditions(session.dialect(), columns).hasKeyIn(touched, "stored", key));
    remove(gone);
    removalMadeInGroup = Optional.of(gone.rows()).filter(any -> session.isInGroupTransaction());
  }

  /** Returns the table of the rows to remove, if a group's rollback would take it. */
  final Optional<String> removalMadeInGroup() {
    return removalMadeInGroup;
  }

  final void remove(Removal rows) {
    removal = Optional.of(rows);
  }

  /** Returns the stored rows that a write deletes besides those of its scope. */
  final Optional<Removal> removal(Write write) {
    return removal.filter(any -> write.removes());
  }

  /** Tests that the row called {@code stored} is one of those. Empty if there are none. */
  protected final Optional<String> isRemoved(Write write) {
    return removal(write).flatMap(Removal::condition);
  }

  @Override
  public Differences compare(ComparisonRequest asked) {
    return SqlDifferences.of(this, asked, suspects.flatMap(SqlSuspects::all));
  }

  @Override
  public Optional<TableSignature.Sample> sample(
      Slice slice,
      Write write,
      TableSignature.Request asked,
      Optional<TableSignature.Sample> earlier) {
    return new Sampling(this, asked).take(slice, write, earlier);
  }

  /** Returns the stored rows that a write of these staged ones leaves as they are. */
  protected final String survivors(Write write, String rows) {
    return "(select * from %s stored where %s%s%s)"
        .formatted(
            storedRows(),
            conditions().survives(write, "stored", rows),
            isRemoved(write).map(" and not "::concat).orElse(""),
            sparedRows().map(" union all "::concat).orElse(""));
  }

  private Optional<String> sparedRows() {
    return suspects.flatMap(SqlSuspects::spared);
  }

  final RuleViolations breaches(Slice slice, Write write) {
    String rows = rows(slice);

    String written =
        write instanceof Write.Reconcile reconcile && reconcile.matched() == Write.Matched.IGNORE
            ? "(select * from %s staged where not %s)"
                .formatted(
                    rows,
                    conditions()
                        .hasKeyIn(
                            "(select * from %s stored where %s)"
                                .formatted(
                                    storedRows(),
                                    Conditions.ofSystem("stored", reconcile.system())),
                            "staged",
                            reconcile.key()))
            : rows;
    return new RuleViolations(
        session,
        conditions(),
        claim.table(),
        rows,
        stage(),
        written,
        survivors(write, rows),
        claim.group());
  }

  /** Gives the quarantine table a commit's share of the rows that are set aside. */
  protected final void writeQuarantine(Commit commit) {
    suspects.ifPresent(waiting -> waiting.write(commit));
  }

  protected final boolean quarantines() {
    return suspects.filter(SqlSuspects::areSetAside).isPresent();
  }

  /** Returns the quoted name of the table of the rows that are set aside, if there are any. */
  protected final Optional<String> waitingForQuarantine() {
    return suspects.flatMap(SqlSuspects::waiting);
  }

  protected final void resumeQuarantine(String heldRows, long count, long runId) {
    suspects = Optional.of(new SqlSuspects(this, heldRows, count, runId));
  }

  final KeptEntry.Copy copy(String query) {
    TableName name = new TableName(Ledger.SCHEMA, KeptLog.newName());
    bench.keep(name, query);
    return new KeptEntry.Copy(name, count(session.dialect().table(name)));
  }

  /** Returns the pairing of rows by key, once a write that needs it has been measured. */
  protected final Optional<Reconciliation> reconciliation() {
    return Optional.ofNullable(reconciliation);
  }

  /**
   * Hands a commit's share of the rows set aside to an engine that writes the quarantine itself.
   */
  protected final Optional<QuarantineShare> takeQuarantine(Commit commit) {
    return suspects.flatMap(waiting -> waiting.take(commit));
  }

  final Optional<Changes> changes() {
    return Optional.ofNullable(reconciliation).map(Reconciliation::changes);
  }

  /** Returns the table's columns of a staged row, with its source system filled in. */
  protected final String selectionAsStored() {
    Optional<String> system = request.write().sourceSystem();
    return columns.stream()
        .map(
            column ->
                (system.isPresent() && column.equals(TableKind.SOURCE_SYSTEM)
                        ? "cast(%s as %s) as "
                            .formatted(
                                Quote.literal(system.get()), session.dialect().type(column.type()))
                        : "")
                    + Quote.identifier(column.name()))
        .collect(joining(", "));
  }

  /**
   * Returns the table's columns, the write's markers, any row links, and each row's file where that
   * is kept.
   */
  protected final List<Column> stagedColumns() {
    List<Column> staged = new ArrayList<>(columns);
    staged.addAll(request.write().markers(columns));
    staged.addAll(request.rowLinks());
    if (request.keepsFileColumn()) {
      staged.add(new Column(Extract.FILE_COLUMN, ColumnType.INTEGER));
    }
    return staged;
  }

  protected final boolean isOneInteger(List<String> key) {
    return columns.stream()
        .anyMatch(column -> key.equals(List.of(column.name())) && column.type().isInteger());
  }

  /** Returns the type that a stored column has before the stage is published. */
  protected final ColumnType storedType(Column column) {
    return claim.state().column(column.name()).orElseThrow().type();
  }

  /** Returns the stored columns that publishing drops. */
  protected final List<Column> droppedColumns() {
    return request.shape().droppedFrom(claim.state().columns());
  }

  protected final String rows(Slice slice) {
    return slice.equals(Slice.ALL)
        ? stage()
        : "(select * from %s sliced where %s)"
            .formatted(stage(), conditions().inSlice(slice, stage(), "sliced"));
  }

  /** Returns the table's rows as they will be once its columns have changed. */
  protected final String storedRows() {
    return claim.state().exists() ? claim.rowsAs(bench, columns) : emptyStage();
  }

  protected final String emptyStage() {
    return "(select * from " + stage() + " where false)";
  }

  protected long count(String rows) {
    return session.count(rows);
  }

  @Override
  public StageEditor editor() {
    return this;
  }

  final PendingWrites.StagedVersion versionAfter(Write write) {
    return new PendingWrites.StagedVersion(
        columns, List.of(written(write, stage()), survivors(write, stage())));
  }

  /** Returns those of these staged rows that a write puts in the table. */
  protected static String written(Write write, String rows) {
    return write instanceof Write.ApplyChanges ? AppliedChanges.written(rows) : rows;
  }

  /**
   * Returns whether a group's rollback would take these rows with it, so that they must stay a
   * stage.
   */
  protected final boolean dependsOnGroup() {
    return wasMadeInGroup
        || lostRowsInGroup
        || (claim.group().isPresent() && suspects.flatMap(SqlSuspects::all).isPresent());
  }
}
