package dev.loadlock.core.review;

import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import java.util.Optional;

/** Why a run cannot be undone, in the same words on every target. */
public final class UndoRefusals {
  private UndoRefusals() {}

  public static RunFailure nothingPublished(TableName table) {
    return RunFailure.refused("It published nothing to " + table + ".");
  }

  public static RunFailure alreadyUndone() {
    return RunFailure.refused("It has already been undone.");
  }

  public static RunFailure notKept() {
    return RunFailure.refused(
        "What it replaced is not kept: it has expired, or undo was off. The setting is undo = { runs = 1, keep = \"7d\" }.");
  }

  public static RunFailure gone(TableName table) {
    return RunFailure.refused(table + " no longer exists.");
  }

  /**
   * Another run stands on this one.
   *
   * @param newest its id, if it can be undone
   * @param isKept whether this one could be undone afterwards
   */
  public static RunFailure underLaterRun(TableName table, Optional<Long> newest, boolean isKept) {
    return RunFailure.refused(
        Problem.Code.REFUSED,
        "%s has published to %s since, and undo works newest first."
            .formatted(newest.map(id -> "Run " + id).orElse("Another run"), table),
        isKept
            ? newest.<Object>map(id -> NextCommand.Action.UNDO.of(id).as("Start with")).orElse("")
            : " What this one replaced is no longer kept; undo = { runs = N } keeps more.");
  }
}
