package dev.loadlock.sql;

import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.core.review.HeldDiff;
import dev.loadlock.core.review.HeldRun;
import dev.loadlock.core.review.Purge;
import dev.loadlock.core.review.PurgeResult;
import dev.loadlock.core.review.UndoResult;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.targets.KeptRows;
import dev.loadlock.core.targets.Stage;
import dev.loadlock.core.targets.StageRequest;
import dev.loadlock.core.write.Write;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Kept rows that are tables of the target's own database. An engine supplies locks and DDL. */
public abstract class SqlKeptRows implements KeptRows {
  protected final ClaimedTable claim;
  protected final Workbench bench;

  protected SqlKeptRows(ClaimedTable claim, Workbench bench) {
    this.claim = claim;
    this.bench = bench;
  }

  protected abstract SqlStage stage(StageRequest request);

  /**
   * Keeps other writers from the table until the open transaction, which is this attempt's, ends.
   */
  protected abstract void lock(String attemptId);

  /**
   * Gives a table the columns that it had, or drops it, if that {@code isLossless}. Returns false,
   * with nothing changed, if it is not or if something depends on them.
   */
  protected abstract boolean revert(Reshape change, BooleanSupplier isLossless);

  /** The tables that a foreign key would change if this write deleted rows. */
  protected abstract List<String> cascades(Write write);

  /**
   * In one transaction, drops tables and runs {@code then}, unless they or {@code owner} are in
   * use.
   */
  protected abstract void dropIfIdle(TableName owner, List<TableName> tables, Runnable then);

  @Override
  public final void expire(Instant now) {
    ifPossible(() -> log().due(now).forEach(entry -> ifPossible(() -> drop(entry))));
  }

  private void drop(KeptEntry entry) {
    dropIfIdle(
        entry.table(),
        entry.copies().values().stream().map(KeptEntry.Copy::table).toList(),
        () -> log().delete(entry));
  }

  private static void ifPossible(Runnable tidying) {
    try {
      tidying.run();
    } catch (RunFailure e) {
      // Nothing reads these copies any more. A later run drops them, or one by the role that owns
      // them.
    }
  }

  @Override
  public final Optional<HeldRun> held(String attemptId, Instant now) {
    return entry(attemptId)
        .filter(entry -> entry.until().isAfter(now))
        .map(entry -> HeldRecord.of(entry).held());
  }

  @Override
  public final boolean isCurrent(HeldRun held) {
    KeptEntry entry = entry(held);
    HeldRecord record = HeldRecord.of(entry);
    return claim.state().columns().equals(record.stored())
        && record.watched(bench, claim.table()).has(entry.fingerprint());
  }

  @Override
  public final Optional<HeldDiff> compare(HeldRun held, boolean showValues, int samples) {
    KeptEntry entry = whole(held);
    return claim.state().columns().equals(HeldRecord.of(entry).stored())
        ? Optional.of(
            new Comparison(
                    bench.showingValues(showValues),
                    claim,
                    held,
                    staged(entry),
                    entry.copy(KeptEntry.Role.SUSPECTS),
                    entry.copy(KeptEntry.Role.REMOVED))
                .difference(samples))
        : Optional.empty();
  }

  @Override
  public final Stage restage(HeldRun held, long runId, boolean showValues, Path scratch) {
    KeptEntry entry = whole(held);
    long rows = entry.copy(KeptEntry.Role.STAGED).orElseThrow().rows();

    SqlStage stage =
        stage(
            new HeldExtract("select * from " + staged(entry))
                .request(held.shapeBeside(claim.state()), held.write(), rows, showValues, scratch));
    entry
        .copy(KeptEntry.Role.SUSPECTS)
        .ifPresent(
            suspects ->
                stage.resumeQuarantine(
                    bench.session().dialect().table(suspects.table()), suspects.rows(), runId));
    entry
        .copy(KeptEntry.Role.REMOVED)
        .ifPresent(
            gone ->
                stage.remove(
                    new Removal(
                        stage,
                        held.write().joinKey().orElseThrow(),
                        bench.session().dialect().table(gone.table()),
                        gone.rows())));
    return stage;
  }

  @Override
  public final void discard(HeldRun held) {
    log().spend(entry(held));
  }

  @Override
  public final void verifyUndo(Set<String> attemptIds, Instant now) {
    new UndoSequence(this, attemptIds, now).verify();
  }

  @Override
  public final UndoResult undo(Set<String> attemptIds, String byAttempt, Instant now) {
    return new UndoSequence(this, attemptIds, now).run(byAttempt, now);
  }

  @Override
  public final void verifyPurge(RowCondition condition) {
    Erasure.verify(bench, claim, condition);
  }

  @Override
  public final long countToPurge(RowCondition condition) {
    return Erasure.count(bench, claim, condition);
  }

  @Override
  public final PurgeResult purge(Purge request) {
    verifyPurge(request.condition());
    return new Erasure(this, request).run();
  }

  private String staged(KeptEntry entry) {
    return bench.session().dialect().table(entry.copy(KeptEntry.Role.STAGED).orElseThrow().table());
  }

  private KeptEntry whole(HeldRun held) {
    return Optional.of(entry(held))
        .filter(entry -> entry.isWhole(bench))
        .orElseThrow(() -> RunFailure.refused("The held rows have been dropped or changed."));
  }

  private KeptEntry entry(HeldRun held) {
    return entry(held.attemptId()).orElseThrow();
  }

  private Optional<KeptEntry> entry(String attemptId) {
    return log().of(claim.ledgerName()).stream()
        .filter(
            entry ->
                entry.purpose() == KeptEntry.Purpose.HELD && entry.attemptId().equals(attemptId))
        .findFirst();
  }

  private KeptLog log() {
    return new KeptLog(bench.session());
  }
}
