package dev.loadlock.control.service;

import dev.loadlock.control.runs.Dispositions;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.runs.TableSizes;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.core.pipeline.RunOutcome;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.targets.LockWait;
import dev.loadlock.core.targets.Target;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Settles runs that a crash left without an outcome, from their target's commit records. */
record CrashRecovery(Workspace workspace) {
  // Long enough to outlast a query; a later command tries again.
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

  void settleOpenRuns() {
    RunLog log = new RunLog(workspace.database());
    Path work = workspace.workFolders();
    new Dispositions(workspace.database()).expire(workspace.now());
    for (Run run : log.open()) {
      if (!WorkFolder.isInUse(work, run.start().id())
          && !workspace.database().isAnnounced(run.start().id())) {
        settle(log, run.ended(outcome(run), workspace.caller().now()));
        WorkFolder.delete(work.resolve(run.start().id()));
      }
    }
    WorkFolder.sweep(work, workspace.caller().now());
    workspace.notifier().reportOverdue();
  }

  private void settle(RunLog log, Run run) {
    boolean settledHere =
        workspace
            .database()
            .transaction(
                handle -> {
                  boolean open = log.settle(run);
                  if (open) {
                    workspace.requests().expireAfter(run);
                    new TableSizes(workspace.database()).note(run, Optional.empty());
                    SlotRunner.noteInterruption(workspace, run);
                  }
                  return open;
                });
    if (settledHere && run.status() != RunStatus.UNKNOWN) {
      workspace.notifier().report(run);
    }
  }

  private RunOutcome outcome(Run run) {
    String why = "The run was cut short before it could record its outcome.";
    String table = run.start().table();
    try {
      Project project = workspace.defining(run).project();
      Optional<Target> target =
          project.targets().stream()
              .flatMap(definition -> definition.target().stream())
              .filter(candidate -> candidate.description().equals(run.start().target()))
              .findFirst();
      if (target.isEmpty()) {
        return RunOutcome.unknown(
            table, why + " Its target, " + run.start().target() + ", is not among the project's.");
      }
      LockWait lockWait = new LockWait(LOCK_TIMEOUT, workspace.caller().cancellation());
      return RunOutcome.of(
          target.get().commits(run.start().id(), lockWait), table, new RunFailure(why));
    } catch (RunFailure | Refusal e) {
      return RunOutcome.unknown(table, why);
    }
  }
}
