package dev.loadlock.control.service;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.core.project.LoadDefinition;
import java.util.Optional;

/**
 * Where a load stands, going by the run log. Test runs do not count.
 *
 * @param published its newest run that succeeded, and is neither an undo nor undone
 */
public record LoadState(LoadDefinition load, Optional<Run> last, Optional<Run> published) {
  /** Whether its last run went wrong, and nobody has dismissed it. */
  public boolean needsAttention() {
    return last.filter(run -> run.status() == RunStatus.FAILED || run.status() == RunStatus.UNKNOWN)
        .filter(run -> !run.isDismissed())
        .isPresent();
  }
}
