package dev.loadlock.postgres.writer;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.targets.StageRequest;
import dev.loadlock.sql.ClaimedTable;
import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.ConnectedSession;
import dev.loadlock.sql.PendingWrites;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.RowWriter;
import dev.loadlock.sql.TransactionalStage;
import dev.loadlock.sql.UndoRecorder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A stage in PostgreSQL. A first load's becomes the table; a table that exists is changed only by
 * DELETE, UPDATE and INSERT, which its readers neither wait for nor see in part.
 */
final class PostgresStage extends TransactionalStage {
  // Below this, looking for the rows that differ takes longer than writing them all.
  private static final long FEWEST_ROWS_TO_MATCH_WITHOUT_KEY = 10_000;

  private final Map<String, String> engineSettings;
  private final ConnectedSession connected;
  private final PostgresCatalog catalog;
  private final StageTables tables;
  private final ColumnChanges changes;
  private final Dependents dependents;
  private String stage = "";
  private List<DeclaredColumn> declared = List.of();
  private boolean canBecomeTable;
  private boolean holdsScope;
  private final StageFacts facts = new StageFacts();
  private @Nullable Set<String> withNulls;

  PostgresStage(
      ClaimedTable claim,
      PostgresWorkbench bench,
      StageRequest request,
      Duration lockTimeout,
      Map<String, String> engineSettings) {
    super(claim, bench, request);
    this.engineSettings = engineSettings;
    connected = bench.session();
    catalog = new PostgresCatalog(session);
    tables = bench.tables();
    changes = new ColumnChanges(connected, claim, request.shape(), lockTimeout);
    dependents = new Dependents(session, claim.table(), request.shape());
  }

  @Override
  protected String stage() {
    return stage;
  }

  @Override
  protected void stageRows() {
    declared = catalog.declaredColumns(claim.table());
    verifyUnchanged(
        declared.stream().map(DeclaredColumn::column).toList().equals(claim.state().columns()));
    changes.verifyPossible();
    Map<Column, DeclaredColumn> kept =
        declared.stream().collect(Collectors.toMap(DeclaredColumn::column, column -> column));
    canBecomeTable =
        declared.isEmpty()
            && request.write().sourceSystem().isEmpty()
            && !request.keepsFileColumn()
            && request.rowLinks().isEmpty()
            && !catalog.hasPublications();
    StageFiller filler =
        new StageFiller(connected, tables, request, claim.table(), facts, engineSettings);
    stage =
        filler.fill(
            stagedColumns().stream()
                .map(column -> kept.getOrDefault(column, DeclaredColumn.of(column)))
                .toList(),
            canBecomeTable ? StageTables.Place.BESIDE : StageTables.Place.ASIDE);
    if (!filler.appliesRange()) {
      request
          .range()
          .filter(range -> range.from().or(range::to).isPresent())
          .map(Slice::of)
          .ifPresent(this::keepOnly);
    }
    analyzeForJoins();
  }

  // Without statistics the planner may take a stage for a few rows, and loop over it.
  private void analyzeForJoins() {
    request
        .write()
        .joinKey()
        .ifPresent(key -> session.execute("analyze " + stage + " (" + Conditions.list(key) + ")"));
  }

  @Override
  public long keepOnly(Slice slice) {
    long dropped = super.keepOnly(slice);
    // An older snapshot would see frozen rows, and not that they were deleted.
    canBecomeTable &= dropped == 0;
    return dropped;
  }

  @Override
  public long size() {
    return columns.isEmpty() ? 0 : count(stage);
  }

  @Override
  protected long count(String rows) {
    return rows.equals(stage) ? facts.rows().orElseGet(() -> super.count(rows)) : super.count(rows);
  }

  /** No lock holds the scope of an append or a merge, so an earlier count is as good as another. */
  @Override
  protected long countScope(Write write, String inScope) {
    return (write instanceof Write.Insert || write instanceof Write.Upsert)
            && inScope.equals("true")
        ? claim.countOnce(session)
        : super.countScope(write, inScope);
  }

  @Override
  protected long dropRows(String alias, String condition) {
    long dropped = super.dropRows(alias, condition);
    if (dropped > 0) {
      facts.forget();
    }
    return dropped;
  }

  @Override
  protected void replaceRows(String query) {
    facts.forget();
    canBecomeTable &= !session.isInGroupTransaction();
    String old = stage;
    stage =
        tables.create(
            canBecomeTable ? StageTables.Place.BESIDE : StageTables.Place.ASIDE, "as " + query);
    tables.drop(old);
    analyzeForJoins();
  }

  @Override
  protected Conditions conditions() {
    return new Conditions(
        session.dialect(), columns, column -> columnsWithNulls().contains(column));
  }

  private Set<String> columnsWithNulls() {
    List<String> loaded = request.shape().loaded();
    if (withNulls == null
        && facts.digest().filter(sent -> sent.names().containsAll(loaded)).isPresent()) {
      withNulls = Set.copyOf(loaded.stream().filter(name -> !isProvenFull(name)).toList());
    }
    if (withNulls == null) {
      String names =
          loaded.stream()
              .map(
                  name ->
                      "case when count(%s) < count(*) then %s end"
                          .formatted(Quote.identifier(name), Quote.literal(name)))
              .collect(joining(", "));
      withNulls =
          Set.copyOf(
              session.list(
                  "select unnest(array_remove(array[%s], null)) from %s".formatted(names, stage),
                  row -> row.getString(1)));
    }
    return withNulls;
  }

  /** Sorts integer keys, which beats grouping once the groups outgrow {@code work_mem}. */
  @Override
  protected boolean isProvenUnique(String rows, Measure.RepeatedKeys keys) {
    List<String> key = keys.columns();
    boolean whole = rows.equals(stage);
    boolean proven =
        isOneInteger(key)
            && ((whole && facts.isUnique(key))
                || session.number(
                        "select count(*) - count(distinct %s) from %s staged"
                            .formatted(Conditions.list(key), rows))
                    == 0);
    if (proven && whole) {
      facts.proveUnique(key);
    }
    return proven;
  }

  @Override
  protected boolean mayAlterRows() {
    return claim.state().exists() && catalog.hasTriggersOrRules(claim.table());
  }

  @Override
  protected boolean isProvenFull(String column) {
    return facts.digest().filter(digest -> digest.isFull(column)).isPresent();
  }

  @Override
  protected String rowsWithExtremes(List<Column> wanted) {
    return facts.digest().flatMap(digest -> digest.extremes(wanted)).orElse(stage);
  }

  @Override
  protected void holdScope(Write write) {
    if ((write.deletes() || write.removes() || write instanceof Write.Reconcile)
        && claim.state().exists()
        && !holdsScope
        && claim.group().isEmpty()) {
      holdsScope = true;
      begin(write);
    }
  }

  /** Keeps other writers out, unless the write cannot clash with them. Readers never notice. */
  private void begin(Write write) {
    session.begin();
    if (claim.state().exists()) {
      boolean shares = write instanceof Write.Insert && !dependents.loadsASequence();
      session.execute(
          "lock table %s in %s mode"
              .formatted(table, shares ? "row exclusive" : "share row exclusive"));
      verifyUnchanged(catalog.declaredColumns(claim.table()).equals(declared));
    }
  }

  private void verifyUnchanged(boolean unchanged) {
    if (!unchanged) {
      throw RunFailure.retryable(
          "Someone changed the columns of " + claim.table() + " during the run. Run again.");
    }
  }

  @Override
  protected void beginCommit(Write write, String attemptId) {
    boolean held = holdsScope;
    holdsScope = false;
    if (!held) {
      begin(write);
    }
    AdvisoryLock.onAttempt(attemptId).takeForTransaction(session);
  }

  @Override
  protected void writeRows(Clearance clearance, UndoRecorder undo) {
    Commit commit = clearance.commit();
    RowWriter writer =
        writer(
            commit.write(),
            counts ->
                new RunFailure(
                    counts
                        + ". A trigger on the table skips rows. Change or disable it, or leave those rows out with where."));
    String rows = rows(commit.slice());
    if (claim.state().exists()) {
      // A deferrable foreign key then minds only the keys that do not come back.
      session.execute("set constraints all deferred");
      Optional<ReferringKeys> children = ReferringKeys.inGroup(session, claim);
      Optional<ParentRows> parent = children.flatMap(keys -> asParent(keys, commit.write(), rows));
      Optional<DifferingRows> differing =
          children.isPresent() ? Optional.empty() : differingRows(clearance);
      if (parent.isPresent()) {
        writeParent(parent.get(), clearance, writer, undo);
      } else if (children.isPresent() && commit.write().removes()) {
        mergeParent(children.get(), clearance, writer, undo);
      } else if (differing.isPresent()) {
        differing.get().write(columns.stream().map(Column::name).toList(), writer, undo);
        tableEqualsStage(undo);
      } else if (commit.write() instanceof Write.Upsert upsert && isSmallMerge(clearance)) {
        mergeFew(clearance, upsert, writer, undo);
      } else {
        undo.copyWhatChanges();
        changeTable(clearance, writer, rows);
        if (commit.write() instanceof Write.ReplaceTable && rows.equals(stage) && !mayAlterRows()) {
          tableEqualsStage(undo);
        }
      }
      // No rollback takes a sequence back.
      if (claim.group().map(PendingWrites::mayCommit).orElse(true)) {
        dependents.advanceSequences(rows);
      }
    } else if (canBecomeTable && commit.slice().equals(Slice.ALL)) {
      writer.verify("written", count(stage), clearance.judged().staged());
      tableEqualsStage(undo);
      analyzeBriefly(stage);
      tables.grant(stage);
      session.execute(
          "alter table " + stage + " rename to " + Quote.identifier(claim.table().name()));
      addPrimaryKey();
    } else {
      session.execute(
          "create table %s (%s)"
              .formatted(
                  table,
                  DeclaredColumn.definitions(columns.stream().map(DeclaredColumn::of).toList())));
      new ReplicaIdentity(session).ensure(claim.table());
      writer.write(clearance, rows);
      addPrimaryKey();
      analyzeBriefly(table);
    }
    // A group writes once, and may roll that back and then hold the rows.
    if (!claim.state().columns().equals(columns) && claim.group().isEmpty()) {
      declared = catalog.declaredColumns(claim.table());
    }
  }

  /**
   * Some sources let a key be NULL or too long for an index, and a change of type can make two
   * equal.
   */
  private void addPrimaryKey() {
    if (!request.primaryKey().isEmpty()) {
      session.execute("savepoint keying");
      boolean isKeyed =
          session.executeUnless(
              "(23|42|54)",
              "alter table %s add primary key (%s), replica identity default"
                  .formatted(table, Conditions.list(request.primaryKey())));
      session.execute((isKeyed ? "" : "rollback to keying; ") + "release keying");
    }
  }

  /** Empty unless the write replaces rows, and has the key by which others refer to them. */
  private Optional<ParentRows> asParent(ReferringKeys keys, Write write, String rows) {
    List<String> key = keys.referredColumns();
    TableShape shape = request.shape();
    if (!write.deletes() || write.sourceSystem().isPresent() || !shape.loaded().containsAll(key)) {
      return Optional.empty();
    }
    // A replaced row loses what its source no longer gives it.
    List<String> compared =
        columns.stream()
            .map(Column::name)
            .filter(name -> shape.loaded().contains(name) || shape.origins().containsKey(name))
            .toList();
    return Optional.of(
        new ParentRows(
            bench,
            keys,
            key,
            new Conditions(session.dialect(), columns, any -> false),
            conditions().inScope(write, "stored", rows),
            written(write, rows),
            shape.loaded(),
            compared));
  }

  private void writeParent(
      ParentRows parent, Clearance clearance, RowWriter writer, UndoRecorder undo) {
    Write write = clearance.commit().write();
    if (write instanceof Write.ReplaceTable
        && claim.state().columns().equals(columns)
        && request.shape().loaded().size() == columns.size()
        && !mayAlterRows()
        && parent.key().stream().noneMatch(columnsWithNulls()::contains)) {
      undo.copyDifference(parent.key(), parent.outgoing(), parent.incoming());
    } else {
      undo.copyWhatChanges();
    }
    dependents.refuseCascadingUpdates(
        new Write.Upsert(parent.key()), conditions(), parent.rows(), storedRows());
    changes.apply();
    ParentRows.Counts counts = parent.write(claim.group().orElseThrow());
    Measures judged = clearance.judged();
    writer.verify(
        "removed",
        counts.before(),
        judged.delta().map(delta -> delta.missing() + delta.changed()).orElse(judged.scope()));
    writer.verify(
        "written",
        counts.after(),
        judged.delta().map(delta -> delta.added() + delta.changed()).orElse(judged.staged()));
    changes.finish();
  }

  private boolean isSmallMerge(Clearance clearance) {
    return !clearance.commit().write().removes()
        && MergePartners.pays(clearance.judged(), columns.size())
        && claim.state().columns().equals(columns)
        && !mayAlterRows();
  }

  private void mergeFew(
      Clearance clearance, Write.Upsert write, RowWriter writer, UndoRecorder undo) {
    String rows = rows(clearance.commit().slice());
    MergePartners partners =
        MergePartners.find(
            new PostgresWorkbench(connected, tables), conditions(), write.key(), rows, table);
    undo.copyWhatChanges(partners.rows());
    dependents.refuseCascadingUpdates(write, conditions(), rows, partners.rows());
    partners.merge(clearance, writer);
    if (writer.loaded().size() == columns.size()
        && catalog.hasColumns(stage, declared)
        && partners.haveKeysAsStaged()) {
      undo.keysWillHave(rows);
    }
  }

  /** A merge that follows deletes makes them last, once the children have been written. */
  private void mergeParent(
      ReferringKeys children, Clearance clearance, RowWriter writer, UndoRecorder undo) {
    Write write = clearance.commit().write();
    undo.copyWhatChanges();
    dependents.refuseCascadingUpdates(write, conditions(), stage, storedRows());
    changes.apply();
    writer.writeStaged(clearance, stage);
    claim.group().orElseThrow().writeChildren();
    isRemoved(write).ifPresent(children::refuseOrphaning);
    writer.removeScope(clearance, stage);
    changes.finish();
  }

  @Override
  protected Runnable copyToDisk(String rows) {
    return new TableFile(connected, rows, request.scratch().resolve("stage-" + UUID.randomUUID()))
        ::restore;
  }

  private void tableEqualsStage(UndoRecorder undo) {
    facts
        .digest()
        .flatMap(digest -> digest.sum(columns))
        .ifPresent(sum -> undo.tableWillHave(size(), sum));
  }

  /** A small sample serves a new table's first queries; autovacuum then takes a full one. */
  private void analyzeBriefly(String newTable) {
    session.execute("set local default_statistics_target = 10");
    session.execute("analyze " + newTable);
  }

  /** Returns the rows that differ, if a replace need not write the others. */
  private Optional<DifferingRows> differingRows(Clearance clearance) {
    if (!(clearance.commit().write() instanceof Write.ReplaceTable)
        || !claim.state().columns().equals(columns)) {
      return Optional.empty();
    }
    Optional<List<String>> standIn =
        facts
            .uniqueKey()
            .filter(
                key ->
                    isOneInteger(key)
                        && clearance.judged().staged() >= FEWEST_ROWS_TO_MATCH_WITHOUT_KEY);
    return SparingKey.of(session, table, request.shape().loaded(), standIn)
        // Held rows keep their types when someone changes a column's length.
        .filter(key -> catalog.hasColumns(stage, declared))
        .flatMap(
            key ->
                new RowMatching(session, tables, table, stage, declared, key)
                    .find(
                        clearance.judged(),
                        isOneInteger(key.columns()) && facts.isUnique(key.columns())));
  }

  private void changeTable(Clearance clearance, RowWriter writer, String rows) {
    Write write = clearance.commit().write();
    // A dimension's deleted rows are outside its scope, and a merge's was counted without a lock.
    if (clearance.judged().scope() > 0 || write.updates() || write instanceof Write.Reconcile) {
      boolean deletes =
          write.removes()
              ? clearance
                  .judged()
                  .delta()
                  .filter(delta -> delta.missing() + (write.deletes() ? delta.changed() : 0) > 0)
                  .isPresent()
              : write.deletes();
      if (deletes) {
        dependents.refuseCascadingDeletes(write);
      }
      if (write.updates()) {
        dependents.refuseCascadingUpdates(write, conditions(), rows, storedRows());
      }
    }
    // Changing columns shuts readers out until the commit, so it waits for the DELETE where it can.
    boolean deletesFirst =
        changes.canFollowDeleting(write) && !catalog.hasDeferrableTriggers(claim.table());
    if (!deletesFirst) {
      changes.apply();
    }
    writer.removeScope(clearance, rows);
    if (deletesFirst) {
      changes.apply();
    }
    writer.writeStaged(clearance, rows);
    changes.finish();
  }

  @Override
  public void close() {
    try {
      if (holdsScope) {
        session.rollBack();
      }
      tables.dropAll();
    } catch (RunFailure e) {
      // The next claim drops them. Failing here would hide how the run itself ended.
    }
  }

  @Override
  protected long bytesOf(String quotedTable, long rows) {
    return session.number("select pg_total_relation_size(cast(? as regclass))", quotedTable);
  }
}
