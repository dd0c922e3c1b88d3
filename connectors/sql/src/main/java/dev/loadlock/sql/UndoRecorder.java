package dev.loadlock.sql;

import dev.loadlock.core.checkpoint.CheckpointChange;
import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.review.UndoPolicy;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps, in a commit's own transaction, only what reversing that commit needs. */
public final class UndoRecorder {
  private final TransactionalStage stage;
  private final SqlSession session;
  private final Commit commit;
  private final UndoPolicy policy;
  private final TableState before;
  private final Map<KeptEntry.Role, KeptEntry.Copy> copies = new EnumMap<>(KeptEntry.Role.class);
  private final Map<TableName, List<Column>> companions = new LinkedHashMap<>();
  private final Optional<Ledger.Dimension> dimension;
  private Write back;
  private List<String> sparingKey = List.of();
  private Optional<String> known = Optional.empty();

  /** Call it before the commit writes to the table or to its companions. */
  UndoRecorder(
      TransactionalStage stage, Commit commit, UndoPolicy policy, List<TableName> companionTables) {
    this.stage = stage;
    this.commit = commit;
    this.policy = policy;
    session = stage.session;
    before = stage.claim.state();
    back = Region.everythingOf(commit.write());
    dimension =
        isDimension()
            ? Optional.of(new Ledger(session).dimension(stage.claim.ledgerName()))
            : Optional.empty();
    companionTables.forEach(table -> companions.put(table, stage.bench.columnsOf(table)));
  }

  private boolean isDimension() {
    return commit.write() instanceof Write.Reconcile reconcile
        && reconcile.kind() != TableKind.FACT;
  }

  /** Returns whether the commit is to be kept for undo. */
  public boolean isOn() {
    return policy.runs() > 0;
  }

  /** Takes the table out of the way of a stage that is to take its name. Copies no row. */
  public void setTableAside(long rows) {
    if (policy.runs() == 0) {
      session.execute("drop table " + stage.table);
      return;
    }
    TableName kept = new TableName(stage.claim.table().schema(), KeptLog.newName());
    copies.put(KeptEntry.Role.BEFORE, new KeptEntry.Copy(kept, rows));
    session.execute("alter table " + stage.table + " rename to " + Quote.identifier(kept.name()));
  }

  /** Call it before the rows or the columns of a table that exists are changed. */
  public void copyWhatChanges() {
    copyWhatChanges(stage.storedRows());
  }

  /** The same, where {@code storedRows} has at least the rows that the commit changes. */
  public void copyWhatChanges(String storedRows) {
    if (policy.runs() == 0) {
      return;
    }
    Write write = commit.write();
    String rows = stage.rows(commit.slice());
    // A dropped column has values in all rows, so undo puts the whole table back.
    if (write instanceof Write.ReplaceTable || !stage.droppedColumns().isEmpty()) {
      // The rows are copied in their old types, since the new ones need not hold them.
      copy(
          KeptEntry.Role.BEFORE,
          "select %s from %s".formatted(Conditions.list(names(before.columns())), stage.table));
      return;
    }
    back = write;
    if (write instanceof Write.Insert) {
      copy(
          KeptEntry.Role.STAGED,
          "select %s from %s staged"
              .formatted(Conditions.list(stage.request.shape().loaded()), rows));
      return;
    }
    if (write instanceof Write.Reconcile reconcile) {
      copyKeys(reconcile);
    } else if (write.joinKey().isPresent()) {
      copyKeys(write.joinKey().get(), rows, storedRows);
    }
    copy(
        KeptEntry.Role.BEFORE,
        "select %s from %s stored where %s"
            .formatted(
                Conditions.list(names(stage.columns)),
                storedRows,
                region().condition(conditions())));
  }

  /**
   * In place of {@link #copyWhatChanges}, for a replace that writes only the rows that differ. The
   * queries yield all of the table's columns.
   *
   * @param key tells the table's rows apart
   * @return the quoted name of the copy of the added rows, if one is kept
   */
  public Optional<String> copyDifference(List<String> key, String removedRows, String addedRows) {
    if (policy.runs() > 0) {
      sparingKey = key;
      copy(KeptEntry.Role.BEFORE, removedRows);
      // Whole rows are copied, so that a purge finds in them whatever it finds in the table.
      copy(KeptEntry.Role.STAGED, addedRows);
    }
    return nameOf(KeptEntry.Role.STAGED);
  }

  /**
   * Spares a scan, where the commit writes the whole table and the sum of {@link Dialect#hash} over
   * all of its columns is known.
   */
  public void tableWillHave(long rows, BigInteger sumOfHashes) {
    known = Optional.of(Region.fingerprintOf(rows, sumOfHashes.toString(), 0));
  }

  /**
   * Spares a search of the table, where each row that the commit writes is stored exactly as one of
   * these. Call it after {@link #copyWhatChanges}.
   */
  public void keysWillHave(String rows) {
    if (policy.runs() > 0) {
      known = Optional.of(region().fingerprint(rows, conditions(), List.of()));
    }
  }

  private void copyKeys(List<String> key, String rows, String storedRows) {
    Conditions conditions = stage.conditions();
    String unchanged =
        commit.write().updates()
            ? " where not exists (select 1 from %s stored where %s and not %s)"
                .formatted(
                    conditions.partners(stage.session, storedRows, rows, key),
                    conditions.sameKey("staged", "stored", key),
                    conditions.differ("staged", "stored", stage.request.shape().loaded()))
            : "";
    String keys = conditions.groupedColumns("staged", key);
    copy(
        KeptEntry.Role.KEYS,
        "select distinct %s from %s staged%s%s"
            .formatted(
                keys,
                rows,
                unchanged,
                stage
                    .removal(commit.write())
                    .map(gone -> " union select %s from %s staged".formatted(keys, gone.rows()))
                    .orElse("")));
  }

  private void copyKeys(Write.Reconcile write) {
    String system = TableKind.SOURCE_SYSTEM.name();
    List<String> key = isDimension() ? List.of(TableKind.KEY.name()) : write.key();
    back =
        new Write.Upsert(
            isDimension() ? key : Stream.concat(key.stream(), Stream.of(system)).toList());
    copy(
        KeptEntry.Role.KEYS,
        "select %s%s from %s"
            .formatted(
                Conditions.list(key),
                isDimension()
                    ? ""
                    : ", cast(" + Quote.literal(write.system()) + " as varchar) as " + system,
                stage.changes().orElseThrow().rows()));
  }

  /**
   * Keeps what a commit did to a dated history, whose versions do not tell which commit wrote them.
   */
  void copyVersions(DatedHistory.Revision revision) {
    if (policy.runs() > 0) {
      copy(KeptEntry.Role.OLD_VERSIONS, "select * from " + revision.removed());
      copy(KeptEntry.Role.NEW_VERSIONS, "select * from " + revision.added());
    }
  }

  /** Stores the undo entry. Call it once the commit has written everything. */
  void finish() {
    KeptLog log = new KeptLog(session);
    TableName name = stage.claim.ledgerName();
    String system = commit.write().sourceSystem().orElse("");
    if (policy.runs() > 0) {
      CommitRecord proof = commit.record();
      String fingerprint =
          back instanceof Write.Insert
              ? ""
              : known.orElseGet(() -> region().fingerprint(conditions()));
      String details = record().pack();
      long bytes =
          copies.values().stream()
              .mapToLong(copy -> stage.bytesOf(session.dialect().table(copy.table()), copy.rows()))
              .sum();
      log.add(
          new KeptEntry(
              name,
              proof.attemptId() + "/" + proof.number(),
              KeptEntry.Purpose.UNDO,
              system,
              proof.attemptId(),
              policy.runId(),
              commit.generation() + 1,
              policy.until(),
              copies,
              bytes + details.length(),
              fingerprint,
              details));
    }
    log.supersede(name, system, policy);
  }

  private UndoRecord record() {

    List<String> written = new ArrayList<>(stage.request.shape().loaded());
    dimension.ifPresent(any -> written.add(TableKind.IS_DELETED.name()));
    return new UndoRecord(
        back,
        written,
        new Reshape(stage.claim.table(), before.columns(), stage.columns),
        companions.entrySet().stream()
            .map(
                table ->
                    new Reshape(
                        table.getKey(), table.getValue(), stage.bench.columnsOf(table.getKey())))
            .toList(),
        before.origins(),
        CheckpointChange.between(before.checkpoint(), commit.checkpoint()),
        dimension
            .map(any -> new Ledger(session).dimension(stage.claim.ledgerName()))
            .filter(Ledger.Dimension::hasHistory)
            .map(Ledger.Dimension::lastVersionAt),
        dimension.filter(Ledger.Dimension::hasHistory).isPresent(),
        sparingKey);
  }

  private Region region() {
    return new Region(
        stage.bench, stage.claim.table(), stage.columns, back, nameOf(KeptEntry.Role.KEYS));
  }

  private Optional<String> nameOf(KeptEntry.Role role) {
    return Optional.ofNullable(copies.get(role)).map(copy -> session.dialect().table(copy.table()));
  }

  // Only a join of a lake table's keys has to know where the stage has NULLs.
  private Conditions conditions() {
    if (commit.write().removes()) {
      return new Conditions(session.dialect(), stage.columns);
    }
    return commit.write() instanceof Write.Reconcile
        ? new Conditions(session.dialect(), stage.columns, column -> false)
        : stage.conditions();
  }

  private void copy(KeptEntry.Role role, String query) {
    copies.put(role, stage.copy(query));
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
