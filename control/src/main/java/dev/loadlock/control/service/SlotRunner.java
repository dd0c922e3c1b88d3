package dev.loadlock.control.service;

import dev.loadlock.control.runs.Dispositions;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.control.workflows.Schedule;
import dev.loadlock.control.workflows.Slot;
import dev.loadlock.control.workflows.SlotLog;
import dev.loadlock.control.workflows.TakenSlot;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.project.Workflow;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs one workflow's slots, each of them once, whoever else is ticking. */
final class SlotRunner {

  // A load that brings its process down must not do so for ever.
  private static final int MOST_INTERRUPTIONS = 2;

  private final Workspace workspace;
  private final Workflow workflow;
  private final SlotLog slots;
  private final RunLog log;

  SlotRunner(Workspace workspace, Workflow workflow) {
    this.workspace = workspace;
    this.workflow = workflow;
    slots = new SlotLog(workspace.database());
    log = new RunLog(workspace.database());
  }

  /** Marks a run that failed only because its process ended, so that its slot tries it again. */
  static void noteInterruption(Workspace workspace, Run run) {
    RunLog log = new RunLog(workspace.database());
    if (run.status() == RunStatus.FAILED
        && run.blockedBy().isEmpty()
        && run.request()
            .slot()
            .flatMap(new SlotLog(workspace.database())::find)
            .filter(slot -> !slot.finished())
            .isPresent()
        && log.attempts(run.id()).stream().filter(SlotRunner::wasInterrupted).count()
            < MOST_INTERRUPTIONS) {
      new Dispositions(workspace.database()).interrupt(run);
    }
  }

  static boolean wasInterrupted(Run run) {
    return run.disposition().interrupted();
  }

  WorkflowStatus status(Instant now) {
    Optional<TakenSlot> last = slots.last(workflow.name());
    Optional<Slot> lastSlot = last.map(TakenSlot::slot);
    boolean running = last.filter(this::isRunning).isPresent();
    List<Run> runs = last.map(slot -> log.ofSlot(slot.id())).orElse(List.of());
    List<Run> holding =
        running ? List.of() : runs.stream().filter(run -> holds(run, last.orElseThrow())).toList();
    if (!workflow.unsetVariables().isEmpty()) {
      return new WorkflowStatus(
          workflow,
          lastSlot,
          Optional.empty(),
          running,
          runs,
          holding,
          Optional.of(Refusal.of(workflow.unsetVariables()).getMessage()));
    }
    Optional<Slot> next =
        last.filter(slot -> !slot.finished() && !running)
            .map(TakenSlot::slot)
            .or(() -> due(last, now))
            .or(() -> schedule().next(lastSlot.map(Slot::at).filter(now::isBefore).orElse(now)));
    return new WorkflowStatus(
        workflow, lastSlot, next, running, runs, holding, last.flatMap(TakenSlot::problem));
  }

  /** The failed run of this load that holds the schedule. */
  Optional<Run> holder(String load) {
    return slots
        .last(workflow.name())
        .flatMap(
            slot ->
                log.ofSlot(slot.id(), load).stream()
                    .filter(
                        run ->
                            run.status() == RunStatus.FAILED
                                && holds(run, slot)
                                && !isRunning(slot))
                    .findFirst());
  }

  /** Runs slots until none is due, the schedule is held, or a slot cannot be finished. */
  LoadResults tick(Instant now, RunListener listener) {
    if (!workflow.unsetVariables().isEmpty()) {
      return unstarted(RunFailure.refused(Refusal.of(workflow.unsetVariables()).getMessage()));
    }
    List<RunResult> runs = new ArrayList<>();
    List<RunFailure> failures = new ArrayList<>();
    try (WorkFolder owner = workspace.newWorkFolder();
        Cancellation.Registration alive = workspace.database().announce(owner.id())) {
      boolean goOn = true;
      while (goOn && !isStopping()) {
        Optional<TakenSlot> taken =
            workspace.database().transaction(handle -> take(now, owner.id()));
        if (taken.isEmpty()) {
          break;
        }
        LoadResults results = run(taken.get(), listener);
        runs.addAll(results.runs());
        failures.addAll(results.failures());
        goOn = leave(taken.get(), results);
      }
    }
    return new LoadResults(runs, failures);
  }

  private Optional<TakenSlot> take(Instant now, String owner) {
    Optional<TakenSlot> last = slots.last(workflow.name());
    if (last.filter(slot -> isRunning(slot) || !holding(slot).isEmpty()).isPresent()) {
      return Optional.empty();
    }
    return last.filter(slot -> !slot.finished())
        .map(slot -> slots.resume(slot, owner))
        .or(() -> due(last, now).map(slot -> slots.begin(workflow.name(), slot, owner)));
  }

  private LoadResults run(TakenSlot slot, RunListener listener) {
    LoadResults loaded = run(slot, workflow.run(), RunParameters.Task.LOAD, listener);
    LoadResults verified =
        run(
            slot,
            isStopping() || !loaded.failures().isEmpty() ? List.of() : workflow.verify(),
            RunParameters.Task.VERIFY,
            listener);
    return new LoadResults(
        Stream.concat(loaded.runs().stream(), verified.runs().stream()).toList(),
        Stream.concat(loaded.failures().stream(), verified.failures().stream()).toList());
  }

  private LoadResults run(
      TakenSlot slot, List<String> names, RunParameters.Task task, RunListener listener) {
    if (names.isEmpty()) {
      return new LoadResults(List.of(), List.of());
    }
    // A table whose load has just failed is known to be behind, and is not compared.
    List<String> done =
        log.ofSlot(slot.id()).stream()
            .filter(
                run ->
                    run.request().parameters().task() == task
                        ? isDealtWith(run)
                        : task == RunParameters.Task.VERIFY && run.status() != RunStatus.SUCCEEDED)
            .map(run -> run.request().name())
            .toList();
    LocalDate date = slot.slot().date();
    try {
      return workspace
          .runs()
          .load(
              new LoadRequest(
                  names,
                  RunParameters.on(date).catchingUp().withTask(task),
                  date,
                  1,
                  Optional.of(new LoadRequest.InSlot(slot.id(), done))),
              notingInterruptions(listener));
    } catch (Refusal e) {
      return unstarted(RunFailure.refused(e.getMessage()));
    } catch (RunFailure e) {
      return unstarted(e);
    }
  }

  private RunListener notingInterruptions(RunListener listener) {
    return new ForwardingListener(listener) {
      @Override
      public void interrupted(Run run) {
        noteInterruption(workspace, run);
        super.interrupted(run);
      }
    };
  }

  /** Returns whether the slot is finished. Otherwise a later tick runs what is left of it. */
  private boolean leave(TakenSlot slot, LoadResults results) {
    if (isStopping()) {
      slots.leave(slot, false, slot.problem());
      return false;
    }
    Optional<String> problem =
        results.failures().stream()
            .map(RunFailure::getMessage)
            .reduce((first, second) -> first + "\n" + second);
    boolean anySkipped =
        results.runs().stream().anyMatch(result -> result.run().status() == RunStatus.SKIPPED);
    boolean finished =
        workflow.ignoreError()
            ? problem.isEmpty() || !results.runs().isEmpty()
            : problem.isEmpty() && !anySkipped;
    if (problem.isPresent() && slot.problem().isEmpty()) {
      problem =
          Optional.of(
              problem.get()
                  + workspace
                      .notifier()
                      .reportUnstarted(slot, problem.get())
                      .map("\n"::concat)
                      .orElse(""));
    }
    slots.leave(slot, finished, problem);
    return finished;
  }

  private List<Run> holding(TakenSlot slot) {
    return log.ofSlot(slot.id()).stream().filter(run -> holds(run, slot)).toList();
  }

  private boolean holds(Run run, TakenSlot slot) {
    if (run.status() == RunStatus.FAILED) {
      return !workflow.ignoreError()
          && !isDealtWith(run)
          && (slot.finished() || !wasInterrupted(run));
    }
    // The rest of a slot cannot start before it is known whether this load is part of that rest.
    boolean open = run.status() == RunStatus.RUNNING || run.status() == RunStatus.UNKNOWN;
    return open && (!workflow.ignoreError() || !slot.finished());
  }

  private static boolean isDealtWith(Run run) {
    return run.status() == RunStatus.SUCCEEDED || run.isDismissed() || run.isApproved();
  }

  private boolean isRunning(TakenSlot slot) {
    return slot.owner()
        .filter(
            owner ->
                WorkFolder.isInUse(workspace.workFolders(), owner)
                    || workspace.database().isAnnounced(owner))
        .isPresent();
  }

  private Optional<Slot> due(Optional<TakenSlot> last, Instant now) {
    return last.isPresent() ? schedule().dueAfter(last.get().slot(), now) : schedule().latest(now);
  }

  private Schedule schedule() {
    return Schedule.parse(workflow.schedule(), workflow.zone()).orElseThrow();
  }

  private boolean isStopping() {
    return workspace.caller().cancellation().reason().isPresent();
  }

  private LoadResults unstarted(RunFailure failure) {
    return new LoadResults(
        List.of(), List.of(failure.after("The workflow " + workflow.name() + " cannot run: ")));
  }
}
