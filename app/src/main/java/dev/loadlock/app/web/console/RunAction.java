package dev.loadlock.app.web.console;

import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.users.Action;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.text.Words;
import java.util.Optional;

/** Knows when to offer each action on a run. The services decide whether it is allowed. */
public enum RunAction {
  STOP("Stop", "stop"),
  RESTART("Restart", "again"),
  RERUN("Run once without guards", "shield"),
  DISMISS("Dismiss", "close"),
  APPROVE("Approve", "check"),
  DISCARD("Discard", "bin"),
  UNDO("Undo", "undo"),
  UNDO_TO("Go back", "undo");

  private final String label;
  private final String icon;

  RunAction(String label, String icon) {
    this.label = label;
    this.icon = icon;
  }

  public String label() {
    return label;
  }

  public String label(Run run) {
    if (this == UNDO_TO) {
      return "Go back to this run";
    }
    return this == RERUN && run.overruling() == Gate.Mode.ACCEPT_DRIFT
        ? "Run once, accepting drift"
        : label;
  }

  public String title(Run run) {
    return label + (this == UNDO_TO ? " to" : "") + " run #" + run.id();
  }

  public String icon() {
    return icon;
  }

  public String path(Run run) {
    return Links.run(run.id())
        + "/"
        + Words.keyword(this)
        + (decidesOnHeldRows() ? "?attempt=" + run.attempt() : "");
  }

  public boolean isOffered(PageRequest visit, Run run) {
    return suits(run) && visit.workspace().runs().mayDoWithGroup(needs(run), run);
  }

  public boolean needsReason() {
    return this == DISMISS || this == APPROVE;
  }

  public boolean takesReason() {
    return needsReason() || this == UNDO || this == UNDO_TO;
  }

  /** Such an action is offered beside the held rows, so that nobody decides without seeing them. */
  boolean decidesOnHeldRows() {
    return this == APPROVE || this == DISCARD;
  }

  public boolean isDangerous() {
    return this != RESTART && this != DISMISS;
  }

  public String explain(Run run) {
    return effect(run)
        + run.start()
            .group()
            .map(group -> " The same goes for every load of the group " + group.name() + ".")
            .orElse("");
  }

  private String effect(Run run) {
    return switch (this) {
      case STOP -> "The run rolls back and ends as failed. Batches that it has committed stay.";
      case RESTART ->
          "This makes another attempt, with the same date and parameters. "
              + (run.request().parameters().skipsGuards()
                  ? "It skips the guards again, so rows can be removed."
                  : run.request().parameters().overrules()
                      ? "It accepts drift again."
                      : "Today's guards judge it.");
      case RERUN ->
          "This starts a new run, which reads the source again. Its checks still apply, and later runs keep their guards."
              + (run.isApproved() || run.disposition().overtaken()
                  ? " The load has succeeded since this run, so the source may be another by now."
                  : "");
      case DISMISS -> "The run stays failed, but no longer needs attention or holds a schedule.";
      case APPROVE ->
          "This publishes exactly the held rows, as a new run. When they were staged, they were %s%s. The checks still apply."
              .formatted(
                  Words.count(run.rows().staged(), "row"),
                  run.overruling() == Gate.Mode.SKIP_GUARDS
                      ? " in place of " + Words.number(run.rows().before())
                      : ", whose values become the norm");
      case DISCARD ->
          "The held rows are dropped for good. The table stays as it is, and the run stays failed.";
      case UNDO ->
          "A new run puts back the rows, history, cursor and loaded files of "
              + run.start().table()
              + " as they were before this run.";
      case UNDO_TO ->
          "A new run undoes all later runs of "
              + run.start().table()
              + " in one commit, and leaves it as this run left it.";
    };
  }

  Action needs(Run run) {
    return switch (this) {
      case STOP, DISMISS -> Action.EXECUTE;
      case RESTART -> Action.toRun(run.request().parameters());
      case RERUN, APPROVE, DISCARD, UNDO, UNDO_TO -> Action.OVERRULE;
    };
  }

  private boolean suits(Run run) {
    return switch (this) {
      case STOP -> run.status() == RunStatus.RUNNING;
      case RESTART -> run.status() == RunStatus.FAILED && run.request().isRepeatable();
      case APPROVE, DISCARD -> run.awaitsReview();
      case UNDO, UNDO_TO -> run.mayBeUndone();
      case RERUN -> run.failedByGuard() && run.request().isRepeatable();
      case DISMISS -> run.status() == RunStatus.FAILED && run.needsAttention();
    };
  }

  void perform(PageRequest visit, Run run) {
    long id = run.id();
    InspectedRows rows = new InspectedRows(id, Optional.of(run.attempt()));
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
                  LoadResults.of(workspace.runs().rerun(id, Optional.empty(), reason, listener)));
      case APPROVE ->
          visit.start(
              (workspace, listener) ->
                  LoadResults.of(
                      workspace.reviews().approve(rows, reason.orElseThrow(), listener)));
      case DISCARD -> visit.goTo(Links.run(visit.workspace().reviews().discard(rows).id()));
      case UNDO ->
          visit.start(
              (workspace, listener) ->
                  LoadResults.of(workspace.undos().undo(id, reason, listener)));
      case UNDO_TO ->
          visit.start(
              (workspace, listener) ->
                  LoadResults.of(workspace.undos().undoTo(id, reason, listener)));
      case DISMISS ->
          visit.goTo(Links.run(visit.workspace().runs().dismiss(id, reason.orElseThrow()).id()));
    }
  }
}
