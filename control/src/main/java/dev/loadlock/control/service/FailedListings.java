package dev.loadlock.control.service;

import dev.loadlock.control.runs.AttemptStart;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.pipeline.RunOutcome;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.project.Selection;
import dev.loadlock.core.project.SourceDefinition;
import dev.loadlock.core.run.RunFailure;
import java.util.List;
import java.util.Optional;

/** Gives a source that cannot list its tables one failed run, since none of its loads gets any. */
record FailedListings(Workspace workspace, RunListener listener) {
  void record(Selection selection, LoadRequest request) {
    // A slot keeps and reports its own problem. It tries again at each tick, unless a run holds it.
    if (request.slot().isPresent()) {
      return;
    }
    for (Selection.Unlisted unlisted : selection.unlisted()) {
      Subject tables =
          new Subject(Subject.Area.LAKE, SourceDefinition.wildcard(unlisted.source().name()));
      if (workspace.identity().may(Action.EXECUTE, tables)) {
        try {
          workspace
              .notifier()
              .report(failedRun(unlisted, tables, request.parameters()))
              .failedDeliveries()
              .forEach(listener::warn);
        } catch (RunFailure e) {
          listener.warn(e.getMessage());
        }
      }
    }
  }

  private Run failedRun(Selection.Unlisted unlisted, Subject tables, RunParameters parameters) {
    Caller caller = workspace.caller();
    String source = unlisted.source().name();
    RunRequest request =
        new RunRequest(
            tables.table(), Optional.empty(), parameters, RunService.MANUAL, Optional.empty());
    AttemptStart start =
        new AttemptStart(
            caller.ids().get(),
            "the target of " + source,
            tables.table(),
            tables,
            caller.actor(),
            caller.now());
    RunOutcome outcome =
        RunOutcome.of(
            List.of(),
            tables.table(),
            new RunFailure(
                unlisted.failure().problem().code(),
                unlisted.failure().problem(),
                NextCommand.Action.LOAD.of(source).as("When that is settled")));
    RunLog log = new RunLog(workspace.database());
    return workspace
        .database()
        .transaction(
            handle -> {
              Run run = log.start(request, start).ended(outcome, start.at());
              log.finish(run);
              return run;
            });
  }
}
