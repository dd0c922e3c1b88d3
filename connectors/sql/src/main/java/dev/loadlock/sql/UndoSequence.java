package dev.loadlock.sql;

import dev.loadlock.core.checkpoint.Checkpoint;
import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.review.UndoRefusals;
import dev.loadlock.core.review.UndoResult;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.table.TableShape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reverses the commits of one run, newest first. */
final class UndoSequence {
  private final SqlKeptRows kept;
  private final Workbench bench;
  private final SqlSession session;
  private final ClaimedTable claim;
  private final List<CommitLog.Standing> later;
  private final List<KeptEntry> entries = new ArrayList<>();
  private final Set<String> leftovers = new LinkedHashSet<>();
  private long removed;
  private long restored;

  /** Refuses a run that is not next in line, or whose copies are gone. */
  UndoSequence(SqlKeptRows kept, Set<String> attemptIds, Instant now) {
    this.kept = kept;
    bench = kept.bench;
    session = bench.session();
    claim = kept.claim;
    later = new CommitLog(session).since(claim.ledgerName(), attemptIds);
    List<CommitLog.Standing> own =
        later.stream().filter(commit -> attemptIds.contains(commit.attemptId())).toList();
    if (own.isEmpty()) {
      throw UndoRefusals.nothingPublished(claim.table());
    }
    if (own.stream().allMatch(CommitLog.Standing::undone)) {
      throw UndoRefusals.alreadyUndone();
    }
    List<KeptEntry> all =
        new KeptLog(session)
            .of(claim.ledgerName()).stream()
                .filter(
                    entry ->
                        entry.purpose() == KeptEntry.Purpose.UNDO && entry.until().isAfter(now))
                .toList();
    List<CommitLog.Standing> standing = own.stream().filter(commit -> !commit.undone()).toList();
    standing.forEach(
        commit ->
            all.stream()
                .filter(entry -> entry.generation() == commit.generation())
                .forEach(entries::add));
    refuseUnderLaterRun(
        attemptIds, standing.get(standing.size() - 1), all, entries.size() == standing.size());
    if (entries.size() < standing.size()) {
      throw UndoRefusals.notKept();
    }
    if (!claim.state().exists()) {
      throw UndoRefusals.gone(claim.table());
    }
  }

  private void refuseUnderLaterRun(
      Set<String> attemptIds, CommitLog.Standing first, List<KeptEntry> all, boolean isKept) {
    for (CommitLog.Standing commit : later) {
      if (!commit.undone()
          && commit.generation() > first.generation()
          && commit.system().equals(first.system())
          && !attemptIds.contains(commit.attemptId())) {
        Optional<Long> newest =
            all.stream()
                .filter(entry -> entry.generation() == commit.generation())
                .map(KeptEntry::runId)
                .findFirst();
        throw UndoRefusals.underLaterRun(claim.table(), newest, isKept);
      }
    }
  }

  /** Refuses if others have changed the rows of the run's last commit. */
  void verify() {
    reversal(entries.get(0)).verify();
  }

  UndoResult run(String attemptId, Instant now) {
    CommitRecord proof =
        claim.amend(
            session,
            () -> {
              kept.lock(attemptId);
              Checkpoint checkpoint = claim.state().checkpoint();
              Map<String, ColumnOrigin> origins = new HashMap<>(claim.state().origins());
              for (KeptEntry entry : entries) {
                Reversal reversal = reversal(entry);
                Reversal.Result result = reversal.apply();
                removed += result.removed();
                restored += result.restored();
                leftovers.addAll(result.leftovers());
                checkpoint = reversal.record().checkpoint().reverse(checkpoint, entry.system());
                if (reversal.isNewest()) {
                  origins.putAll(reversal.record().origins());
                }
                new CommitLog(session).markUndone(claim.ledgerName(), entry.generation());
                new KeptLog(session).spend(entry);
              }
              new KeptLog(session)
                  .supersede(claim.ledgerName(), entries.get(0).system(), Integer.MAX_VALUE);
              List<Column> columns = bench.columnsOf(claim.table());
              origins.keySet().retainAll(columns.stream().map(Column::name).toList());
              return new ClaimedTable.Amendment(
                  new CommitRecord(attemptId, 1, true, restored, now),
                  new TableShape(columns, List.of(), origins),
                  checkpoint);
            });
    return new UndoResult(proof, removed, restored, List.copyOf(leftovers));
  }

  private Reversal reversal(KeptEntry entry) {
    return new Reversal(
        kept,
        entry,
        UndoRecord.of(entry),
        later.stream()
            .noneMatch(
                commit ->
                    !commit.undone()
                        && commit.generation() > entry.generation()
                        && !commit.system().equals(entry.system())));
  }
}
