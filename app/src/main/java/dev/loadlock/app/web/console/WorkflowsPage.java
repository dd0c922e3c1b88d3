package dev.loadlock.app.web.console;

import dev.loadlock.app.web.Route;
import dev.loadlock.control.service.WorkflowStatus;
import dev.loadlock.control.workflows.Slot;
import dev.loadlock.core.project.Workflow;
import java.util.List;

/** The workflows, each with its next slot and whatever holds it. */
public record WorkflowsPage(List<WorkflowStatus> workflows) {
  static List<Route> routes() {
    return List.of(
        Console.page(
            "/workflows",
            visit ->
                visit.show(
                    "page/workflows", new WorkflowsPage(visit.workspace().workflows().list()))));
  }

  /** On the workflow's own clocks. */
  public static String describe(Visit visit, Workflow workflow, Slot slot) {
    Times times = new Times(workflow.zone(), visit.times().now());
    return times.exact(slot.at()) + " (" + times.relative(slot.at()) + ")";
  }
}
