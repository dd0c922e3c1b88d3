package dev.loadlock.control.service;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.runs.ScheduleHold;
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

  /** A run that the caller may see, with any hold on a schedule that it is or leaves in place. */
  public Run withHold(Run run) {
    boolean leavesHolds =
        run.status() == RunStatus.SUCCEEDED
            && run.request().publishes()
            && run.request().tellsOfItsLoad()
            && run.request().slot().isEmpty();
    if (workspace.projectIfAny().isEmpty()
        || !(leavesHolds
            || (run.request().slot().isPresent() && run.status() == RunStatus.FAILED))) {
      return run;
    }
    return run.with(
        workflows().stream()
            .flatMap(
                workflow ->
                    new SlotRunner(workspace, workflow)
                            .holder(run.request().name())
                            .filter(
                                holder ->
                                    holder.id() == run.id()
                                        || (leavesHolds
                                            && holder.start().at().isBefore(run.start().at())))
                            .map(
                                holder ->
                                    new ScheduleHold(
                                        holder.id(),
                                        Optional.of(workflow)
                                            .filter(this::isVisible)
                                            .map(Workflow::name)))
                            .stream())
            .findFirst());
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
    List<WorkflowStatus> statuses = statuses(workflows(), now);
    statuses.forEach(status -> workspace.notifier().remind(status, now));
    return new Tick(
        new LoadResults(
            all.stream()
                .flatMap(results -> results.runs().stream())
                .map(result -> result.with(withHold(result.run())))
                .toList(),
            all.stream().flatMap(results -> results.failures().stream()).toList()),
        statuses);
  }

  /** Runs what is due of one workflow, if the project still has it. */
  Optional<LoadResults> tick(String name, RunListener listener) {
    return named(name)
        .map(
            workflow -> {
              SlotRunner slots = new SlotRunner(workspace, workflow);
              workspace.notifier().remind(slots.status(workspace.now()), workspace.now());
              return slots.tick(workspace.now(), listener);
            });
  }

  /**
   * The names of the workflows for which a tick would do something: run a slot, or remind people.
   */
  List<String> due() {
    Instant now = workspace.caller().now();
    return statuses(workflows(), now).stream()
        .filter(
            status ->
                status.isHeld()
                    ? workspace.notifier().owesReminder(status, now)
                    : !status.running()
                        && status.next().filter(slot -> slot.at().isAfter(now)).isEmpty())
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
