package dev.loadlock.spark.target;

import dev.loadlock.core.gate.RowCondition;
import dev.loadlock.core.review.Difference;
import dev.loadlock.core.review.Held;
import dev.loadlock.core.review.KeptRows;
import dev.loadlock.core.review.Purge;
import dev.loadlock.core.review.Purged;
import dev.loadlock.core.review.Undone;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Stage;
import dev.loadlock.spark.iceberg.Sight;
import dev.loadlock.spark.ledger.HeldRows;
import dev.loadlock.spark.ledger.Names;
import dev.loadlock.spark.ledger.Standing;
import dev.loadlock.sql.Comparison;
import dev.loadlock.sql.Erasure;
import dev.loadlock.sql.HeldExtract;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Held rows and undo, as branches of the table. */
record SparkKeptRows(SparkClaim claim) implements KeptRows {
  /** Only this table's, since each of the others would take a call to the catalog. */
  @Override
  public void expire(Instant now) {
    Standing standing = claim.standing();
    boolean hasWork =
        claim.hasCommitted()
            || !Copies.spent(standing, now).isEmpty()
            || standing.undo().stream().anyMatch(point -> !point.until().isAfter(now));
    // An unfinished commit still needs its copies.
    if (hasWork && claim.isFinished()) {
      claim.table().cluster().tidy(() -> claim.copies().sweep(standing, now));
    }
  }

  @Override
  public Optional<Held> held(String attemptId, Instant now) {
    return rowsOf(attemptId)
        .filter(rows -> !claim.standing().supersedes(rows))
        .map(HeldRows::held)
        .filter(held -> held.until().isAfter(now));
  }

  @Override
  public boolean isCurrent(Held held) {
    Sight then = rowsOf(held.attemptId()).orElseThrow().seen();
    Sight now = claim.standing().sight();
    return now.columns().equals(then.columns())
        && (now.snapshot().equals(then.snapshot())
            || claim.table().lineage(now.snapshot()).isUndisturbedSince(then.snapshot()));
  }

  @Override
  public Optional<Difference> compare(Held held, boolean showValues, int samples) {
    HeldRows rows = whole(held);
    if (!claim.state().columns().equals(rows.seen().columns())) {
      return Optional.empty();
    }
    Function<String, TableName> view =
        copy -> claim.table().cluster().viewAsTable("table " + claim.copies().rowsOf(copy));
    return Optional.of(
        Comparison.of(
            claim.bench(showValues),
            claim.claimed(),
            held,
            view.apply(rows.rows()),
            rows.suspects().map(view),
            samples));
  }

  @Override
  public Stage restage(Held held, long runId, boolean showValues, Path scratch) {
    HeldRows rows = whole(held);
    String staged = claim.copies().rowsOf(rows.rows());
    boolean isOnMain = Names.isBranch(rows.rows()) && rows.seen().equals(claim.standing().sight());
    SparkStage stage =
        new SparkStage(
            claim,
            new HeldExtract("table " + staged)
                .request(
                    held.shapeBeside(claim.state()),
                    held.write(),
                    claim.bench(showValues).session().count(staged),
                    showValues,
                    scratch),
            isOnMain
                ? Optional.ofNullable(claim.table().branches().get(rows.rows()))
                : Optional.empty());
    stage.filled();
    try {
      rows.suspects().ifPresent(suspects -> stage.resume(claim.copies().rowsOf(suspects), runId));
      return stage;
    } catch (RunFailure e) {
      stage.close();
      throw e;
    }
  }

  @Override
  public void discard(Held held) {
    rowsOf(held.attemptId())
        .ifPresent(rows -> claim.copies().discard(claim.standing().ledger(), rows));
  }

  @Override
  public void verifyUndo(Set<String> attemptIds, Instant now) {
    SparkUndo.of(claim, attemptIds, now);
  }

  @Override
  public Undone undo(Set<String> attemptIds, String byAttempt, Instant now) {
    return SparkUndo.of(claim, attemptIds, now).run(byAttempt, now);
  }

  @Override
  public void verifyPurge(RowCondition condition) {
    Erasure.verify(claim.bench(true), claim.claimed(), condition);
  }

  @Override
  public long countToPurge(RowCondition condition) {
    return Erasure.count(claim.bench(false), claim.claimed(), condition);
  }

  @Override
  public Purged purge(Purge request) {
    verifyPurge(request.condition());
    return new SparkPurge(claim, request).run();
  }

  private HeldRows whole(Held held) {
    return rowsOf(held.attemptId())
        .filter(
            rows -> claim.copies().areIntact(rows, claim.copies().list(claim.standing().sight())))
        .orElseThrow(() -> RunFailure.refused("The held rows have been dropped or changed."));
  }

  private Optional<HeldRows> rowsOf(String attemptId) {
    return claim.standing().ledger().held().stream()
        .filter(rows -> rows.held().attemptId().equals(attemptId))
        .findFirst();
  }
}
