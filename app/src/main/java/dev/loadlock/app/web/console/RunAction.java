package dev.loadlock.app.web.console;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.service.LoadResults;
import dev.loadlock.control.users.Action;
import dev.loadlock.core.text.Words;
import java.util.Optional;

/** What a person can do about a run. The services decide; this only knows when to offer it. */
public enum RunAction {
  STOP("Stop", "stop"),
  RESTART("Restart", "again"),
  RERUN("Run once without guards", "shield"),
  DISMISS("Dismiss", "close");

  private final String label;
  private final String icon;

  RunAction(String label, String icon) {
    this.label = label;
    this.icon = icon;
  }

  public String label() {
    return label;
  }

  public String icon() {
    return icon;
  }

  public String path(Run run) {
    return Links.run(run.id()) + "/" + Words.keyword(this);
  }

  public boolean isOffered(Visit visit, Run run) {
    return suits(run) && visit.identity().may(needs(run), run.start().subject());
  }

  public boolean needsReason() {
    return this == DISMISS;
  }

  public boolean isDangerous() {
    return this == STOP;
  }

  public String explain(Run run) {
    return switch (this) {
      case STOP -> "The run rolls back and ends as failed. Batches that it has committed stay.";
      case RESTART ->
          "This makes another attempt, with the same date and parameters. "
              + (run.request().parameters().skipsGuards()
                  ? "It skips the guards again, so rows can be removed."
                  : "Today's guards judge it.");
      case RERUN ->
          "This starts a new run, which reads the source again. Its checks still apply, and later runs keep their guards.";
      case DISMISS -> "The run stays failed, but no longer needs attention or holds a schedule.";
    };
  }

  Action needs(Run run) {
    return switch (this) {
      case STOP, DISMISS -> Action.EXECUTE;
      case RESTART -> Action.toRun(run.request().parameters());
      case RERUN -> Action.OVERRULE;
    };
  }

  private boolean suits(Run run) {
    return switch (this) {
      case STOP -> run.status() == RunStatus.RUNNING;
      case RESTART -> run.status() == RunStatus.FAILED;
      case RERUN -> run.failedByGuard();
      case DISMISS -> run.status() == RunStatus.FAILED && !run.isDismissed();
    };
  }

  void perform(Visit visit, long id) {
    Optional<String> reason =
        needsReason() ? Optional.of(visit.required("reason")) : visit.field("reason");
    switch (this) {
      case STOP -> visit.goTo(Links.run(visit.workspace().runs().stop(id).id()));
      case RESTART ->
          visit.start(
              (workspace, listener) -> LoadResults.of(workspace.runs().restart(id, listener)));
      case RERUN ->
          visit.start(
              (workspace, listener) ->
                  LoadResults.of(workspace.runs().rerunWithoutGuards(id, reason, listener)));
      case DISMISS ->
          visit.goTo(Links.run(visit.workspace().runs().dismiss(id, reason.orElseThrow()).id()));
    }
  }
}
