package dev.loadlock.app.json;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.service.WorkflowStatus;
import dev.loadlock.control.workflows.Slot;
import dev.loadlock.core.project.Workflow;
import dev.loadlock.core.text.Clocks;
import java.util.List;
import java.util.Map;

/** Workflows, as {@link Documents} gives the rest. */
public final class WorkflowDocuments {
  private WorkflowDocuments() {}

  public static Map<String, Object> workflows(List<WorkflowStatus> workflows) {
    return Map.of("workflows", workflows.stream().map(WorkflowDocuments::workflow).toList());
  }

  private static Map<String, Object> workflow(WorkflowStatus status) {
    Workflow workflow = status.workflow();
    return Documents.object(
        "name",
        workflow.name(),
        "schedule",
        workflow.schedule(),
        "timezone",
        Clocks.name(workflow.zone()),
        "run",
        workflow.run(),
        "verify",
        workflow.verify(),
        "ignore_error",
        workflow.ignoreError(),
        "last_slot",
        status.last().map(Slot::at),
        "next_slot",
        status.next().map(Slot::at),
        "running",
        status.running(),
        "last_runs",
        status.lastRuns().stream()
            .map(
                run ->
                    Documents.object(
                        "id", run.id(), "name", run.request().name(), "status", run.status()))
            .toList(),
        "held_by",
        status.heldBy().stream().map(Run::id).toList(),
        "problem",
        status.problem());
  }
}
