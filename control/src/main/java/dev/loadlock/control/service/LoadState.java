package dev.loadlock.control.service;

import dev.loadlock.control.runs.LastVerification;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.core.project.LoadDefinition;
import dev.loadlock.core.target.TableSize;
import java.util.Optional;

/**
 * Where a load stands, going by the run log. Test runs do not count.
 *
 * @param size of its whole table
 */
public record LoadState(
    LoadDefinition load,
    Optional<Run> last,
    Optional<TableSize> size,
    Optional<LastVerification> verification) {
  /** Whether its last run went wrong, and nobody has dismissed it. */
  public boolean needsAttention() {
    return last.filter(run -> run.status() == RunStatus.FAILED || run.status() == RunStatus.UNKNOWN)
        .filter(run -> !run.isDismissed())
        .isPresent();
  }
}
