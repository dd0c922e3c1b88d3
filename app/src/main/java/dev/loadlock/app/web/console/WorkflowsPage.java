package dev.loadlock.app.web.console;

import dev.loadlock.app.web.Route;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.service.WorkflowStatus;
import dev.loadlock.control.workflows.Slot;
import dev.loadlock.core.project.Workflow;
import java.util.Comparator;
import java.util.List;

/** The workflows, each with its next slot and whatever holds it. */
public record WorkflowsPage(List<WorkflowStatus> workflows) {
  private static final int LINKED_RUNS = 6;

  static List<Route> routes() {
    return List.of(
        Console.page(
            "/workflows",
            visit ->
                visit.show(
                    "page/workflows", new WorkflowsPage(visit.workspace().workflows().list()))));
  }

  /** On the workflow's own clocks. */
  public static String describe(PageRequest visit, Workflow workflow, Slot slot) {
    Times times = new Times(workflow.zone(), visit.times().now());
    return times.withZone(slot.at()) + " (" + times.relative(slot.at()) + ")";
  }

  /** A few runs of the last slot, those that went wrong first. */
  public static List<Run> notable(WorkflowStatus status) {
    return status.lastRuns().stream()
        .sorted(Comparator.comparing(run -> run.status() == RunStatus.SUCCEEDED))
        .limit(LINKED_RUNS)
        .toList();
  }
}
