package dev.loadlock.core.targets;

import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.core.review.HeldDiff;
import dev.loadlock.core.review.HeldRun;
import dev.loadlock.core.review.Purge;
import dev.loadlock.core.review.PurgeResult;
import dev.loadlock.core.review.UndoResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * The copies that a target keeps of a claimed table's rows. Where source systems share the table,
 * each has its own held rows and its own order of undo.
 */
public interface KeptRows {
  /** Drops the copies of any table that have expired or been superseded. Never fails. */
  void expire(Instant now);

  /**
   * Returns an attempt's held rows, or empty once they have expired, been discarded, or been
   * superseded by a commit.
   */
  Optional<HeldRun> held(String attemptId, Instant now);

  /** Returns whether the table is as it was when these rows were held. */
  boolean isCurrent(HeldRun held);

  /**
   * Returns what publishing the held rows would do, with up to {@code samples} rows of each kind.
   * Empty if the table no longer has the columns that it had.
   */
  Optional<HeldDiff> compare(HeldRun held, boolean showValues, int samples);

  /** Makes a stage with exactly the held rows, and those that wait for quarantine. */
  Stage restage(HeldRun held, long runId, boolean showValues, Path scratch);

  /** Drops the held rows, so that nobody can approve them. */
  void discard(HeldRun held);

  /** Refuses, with the reason, what it can already tell that {@link #undo} would refuse. */
  void verifyUndo(Set<String> attemptIds, Instant now);

  /**
   * Reverses every commit of these attempts in one commit: rows, history, quarantine, cursor and
   * loaded files. It refuses if a later run stands, or if others have changed those rows.
   *
   * @throws CommitUnknown if the commit may have happened
   */
  UndoResult undo(Set<String> attemptIds, String byAttempt, Instant now);

  /** Refuses a condition that the table's rows cannot be tested against. */
  void verifyPurge(RowCondition condition);

  /** Counts the table's rows that meet a condition which {@link #verifyPurge} has passed. */
  long countToPurge(RowCondition condition);

  /**
   * Erases rows from the table and from all of its copies, in one commit.
   *
   * @throws CommitUnknown if the commit may have happened
   */
  PurgeResult purge(Purge request);
}
