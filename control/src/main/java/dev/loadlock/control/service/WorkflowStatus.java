package dev.loadlock.control.service;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.workflows.Slot;
import dev.loadlock.core.project.Workflow;
import java.util.List;
import java.util.Optional;

/**
 * Where a workflow stands.
 *
 * @param last the latest slot that it has begun
 * @param next the slot that it will run next, which is in the past if it has some to catch up
 * @param running whether a process is running its last slot
 * @param heldBy the runs that keep its schedule from going on
 * @param problem why some of its loads could not even start
 */
public record WorkflowStatus(
    Workflow workflow,
    Optional<Slot> last,
    Optional<Slot> next,
    boolean running,
    List<Run> heldBy,
    Optional<String> problem) {
  public boolean isHeld() {
    return !heldBy.isEmpty();
  }

  /** A message for each run that holds it, with the ways to release it. */
  public List<String> holds() {
    return heldBy.stream().map(this::explain).toList();
  }

  private String explain(Run run) {
    String held =
        "The workflow %s is held by run %d (%s, %s), "
            .formatted(
                workflow.name(), run.id(), run.request().name(), run.request().parameters().date());
    return switch (run.status()) {
      case RUNNING -> held + "which is running.";
      case UNKNOWN -> held + "whose outcome is not known yet. See: loadlock runs show " + run.id();
      default ->
          held
              + "which failed."
              + "\n  To see why:          loadlock runs show "
              + run.id()
              + "\n  To try it again:     loadlock runs restart "
              + run.id()
              + "\n  To go on without it: loadlock runs dismiss "
              + run.id()
              + " --reason TEXT";
    };
  }
}
