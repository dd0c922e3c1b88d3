package dev.loadlock.control.service;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.control.workflows.SlotLog;
import dev.loadlock.core.project.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Shows the project's workflows, and runs the slots that are due. */
public final class WorkflowService {
  private final Workspace workspace;

  /** What a tick ran, and where the workflows stand after it. */
  public record Tick(LoadResults results, List<WorkflowStatus> workflows) {}

  WorkflowService(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Those of which the caller may see every load. */
  public List<WorkflowStatus> list() {
    return statuses(
        workflows().stream().filter(this::isVisible).toList(), workspace.caller().now());
  }

  /** The workflow whose schedule this failed run holds, if the caller may see it. */
  public Optional<Workflow> heldBy(long id) {
    return list().stream()
        .filter(
            status ->
                status.heldBy().stream()
                    .anyMatch(run -> run.id() == id && run.status() == RunStatus.FAILED))
        .map(WorkflowStatus::workflow)
        .findFirst();
  }

  private boolean isVisible(Workflow workflow) {
    return workspace.identity().seesEverything()
        || (!workflow.names().isEmpty()
            && workflow.names().stream()
                .flatMap(name -> Subject.meantBy(name, workspace.project().project()).stream())
                .allMatch(subject -> workspace.identity().may(Action.VIEW, subject)));
  }

  /** Runs what is due at {@code now}, one workflow after another. */
  public Tick tick(Instant now, RunListener listener) {
    workspace.identity().requireAdmin();
    List<LoadResults> all =
        workflows().stream()
            .map(workflow -> new SlotRunner(workspace, workflow).tick(now, listener))
            .toList();
    return new Tick(
        new LoadResults(
            all.stream().flatMap(results -> results.runs().stream()).toList(),
            all.stream().flatMap(results -> results.failures().stream()).toList()),
        statuses(workflows(), now));
  }

  /** Runs what is due of one workflow, if the project still has it. */
  Optional<LoadResults> tick(String name, RunListener listener) {
    return named(name)
        .map(
            workflow ->
                new SlotRunner(workspace, workflow).tick(workspace.caller().now(), listener));
  }

  /** The names of the workflows for which a tick would do something. */
  List<String> due() {
    Instant now = workspace.caller().now();
    return statuses(workflows(), now).stream()
        .filter(status -> !status.running() && !status.isHeld())
        .filter(status -> status.next().filter(slot -> slot.at().isAfter(now)).isEmpty())
        .map(status -> status.workflow().name())
        .toList();
  }

  /** The workflow that started this run. */
  Optional<Workflow> of(Run run) {
    return run.request()
        .slot()
        .flatMap(new SlotLog(workspace.database())::find)
        .flatMap(slot -> named(slot.workflow()));
  }

  private Optional<Workflow> named(String name) {
    return workflows().stream().filter(workflow -> workflow.name().equals(name)).findFirst();
  }

  private List<WorkflowStatus> statuses(List<Workflow> workflows, Instant now) {
    return workflows.stream()
        .map(workflow -> new SlotRunner(workspace, workflow).status(now))
        .toList();
  }

  private List<Workflow> workflows() {
    return workspace.project().project().workflows();
  }
}
