package dev.loadlock.app.web.console;

import dev.loadlock.app.web.Route;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunPage;
import dev.loadlock.control.runs.RunProgress;
import dev.loadlock.control.runs.RunState;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.users.Action;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RowCounts;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Serves the run log, each run's page, and the dialogs that act on a run. */
public final class RunPages {
  private static final int PAGE_SIZE = 20;
  private static final int SAMPLES = 200;

  /**
   * Holds what the page of a run shows about its latest attempt.
   *
   * @param activity what it is doing, while it runs
   */
  public record Details(
      Run run,
      List<Run> earlier,
      List<Run> group,
      boolean hasLoadPage,
      String activity,
      Map<String, String> facts,
      List<RunAction> actions) {
    /** A replace knows only the net loss of rows, so its label says "shrink" and not "remove". */
    public String removalLabel() {
      boolean done = RunState.of(run).changedTheTable();
      return run.rows().isRemovalNet()
          ? (done ? "Shrank by" : "Would shrink by")
          : (done ? "Removed" : "Would remove");
    }

    /** Is false for a run that has not counted, whose zeros would look like an empty table. */
    public boolean hasCounts() {
      return run.status() == RunStatus.SUCCEEDED
          || !run.blockedBy().isEmpty()
          || (run.status() != RunStatus.RUNNING && !run.rows().equals(RowCounts.NONE));
    }
  }

  /** Holds an action while its dialog asks for confirmation. */
  public record Proposal(RunAction action, Run run) {}

  private RunPages() {}

  static List<Route> routes() {
    List<Route> routes = new ArrayList<>();
    routes.add(
        Console.page(
            "/runs",
            visit -> visit.show("page/runs", visit.workspace().overview().runs(wanted(visit)))));
    routes.add(Console.page("/runs/{id}", RunPages::show));
    routes.add(Console.page("/runs/{id}/inspection", RunPages::inspect));
    for (RunAction action : RunAction.values()) {
      String path = "/runs/{id}/" + Words.keyword(action);
      routes.add(Console.page(path, visit -> propose(visit, action)));
      routes.add(Console.form(path, visit -> perform(visit, action)));
    }
    return routes;
  }

  public static boolean showsFailedOnly(PageRequest visit) {
    return visit.query("show").equals("failed");
  }

  /** Returns the page of the run log that the query asks for. */
  static RunPage.Request wanted(PageRequest visit) {
    return new RunPage.Request(
        Optional.of(visit.query("before"))
            .filter(id -> id.matches("[0-9]{1,18}"))
            .map(Long::valueOf),
        showsFailedOnly(visit),
        PAGE_SIZE);
  }

  private static void show(PageRequest visit) {
    List<Run> attempts = visit.workspace().runs().attempts(visit.id());
    Run run = attempts.get(attempts.size() - 1);
    visit.show(
        "page/run",
        new Details(
            run,
            attempts.subList(0, attempts.size() - 1),
            visit.workspace().runs().group(run),
            visit.workspace().overview().defines(run),
            visit.workspace().runs().progress(run.id()).map(RunPages::describe).orElse(""),
            facts(run, visit.times()),
            Arrays.stream(RunAction.values())
                .filter(action -> action.isOffered(visit, run) && !action.decidesOnHeldRows())
                .toList()));
  }

  /** The run's page fetches this separately, since the target may be slow to answer. */
  private static void inspect(PageRequest visit) {
    long id = visit.workspace().runs().show(visit.id()).id();
    visit.show("page/inspection", visit.workspace().reviews().inspect(id, SAMPLES));
  }

  /** Explains why a run's held rows are gone, if they expired or the table has changed. */
  public static Optional<String> whyNoRows(Run run) {
    return switch (run.disposition().review()) {
      case SUPERSEDED ->
          Optional.of(
              "Its held rows are gone, since "
                  + run.start().table()
                  + " has changed since they were held.");
      case EXPIRED -> Optional.of("Its held rows have expired.");
      case NOT_HELD, HELD, APPROVED, DISCARDED -> Optional.empty();
    };
  }

  public static long revisionOfRows(PageRequest visit, Run run) {
    return run.awaitsReview() ? visit.workspace().overview().revisionOf(run) : 0;
  }

  public static boolean offersInspection(PageRequest visit, Run run) {
    return (run.awaitsReview() || run.failedByCheck())
        && visit.workspace().runs().mayDoWithGroup(Action.OVERRULE, run);
  }

  private static void propose(PageRequest visit, RunAction action) {
    Run run = runFor(visit, action, Optional.of(visit.query("attempt")));
    if (action == RunAction.UNDO) {
      // Ask the target before offering the dialog, since most runs are too old to undo.
      visit.workspace().undos().undoable(run.id());
    } else if (action == RunAction.UNDO_TO) {
      visit.workspace().undos().undoableTo(run.id());
    }
    visit.show(
        action == RunAction.RERUN ? "dialog/rerun" : "dialog/runAction", new Proposal(action, run));
  }

  private static void perform(PageRequest visit, RunAction action) {
    Run run = runFor(visit, action, visit.field("attempt"));
    if (action == RunAction.RERUN
        && run.overruling() == Gate.Mode.SKIP_GUARDS
        && visit.field("confirmed").isEmpty()) {
      visit.show("dialog/confirmRerun", run);
    } else {
      action.perform(visit, run);
    }
  }

  /** Refuses a run that has been restarted since the person saw this attempt of it. */
  private static Run runFor(PageRequest visit, RunAction action, Optional<String> attempt) {
    Run run = visit.workspace().runs().show(visit.id());
    visit.identity().require(action.needs(run), run.start().subject());
    Optional<Integer> seen =
        attempt.filter(text -> text.matches("[0-9]{1,9}")).map(Integer::valueOf);
    if (seen.isEmpty() && action.decidesOnHeldRows()) {
      throw new Refusal(
          Problem.Code.REFUSED,
          "Look at the held rows before you decide on them.",
          NextCommand.Action.INSPECT.of(run.id()).as("They are on the run's page"));
    }
    return new InspectedRows(run.id(), seen).in(run, "Run " + run.id() + " has changed. ");
  }

  private static String describe(RunProgress progress) {
    if (progress.stoppedBy().isPresent()) {
      return "Stopping, as " + progress.stoppedBy().get() + " asked…";
    }
    String activity = progress.activity().isEmpty() ? "starting" : progress.activity();
    return Labels.capitalized(activity)
        + (progress.rows() > 0 ? ": " + Words.count(progress.rows(), "row") : "…");
  }

  private static Map<String, String> facts(Run run, Times times) {
    RunParameters parameters = run.request().parameters();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Table", run.start().table());
    facts.put("Date", parameters.date().toString());
    facts.put("Started", times.withZone(run.start().at()));
    run.finishedAt().ifPresent(end -> facts.put("Took", run.took()));
    facts.put("Started by", run.start().actor() + " (" + run.request().trigger() + ")");
    parameters.startCursor().ifPresent(cursor -> facts.put("Start cursor", cursor));
    parameters.endCursor().ifPresent(cursor -> facts.put("End cursor", cursor));
    parameters.synchronizeDays().ifPresent(days -> facts.put("Synchronize days", days.toString()));
    parameters.loopIncrement().ifPresent(width -> facts.put("Loop increment", width));
    if (parameters.fullRefresh()) {
      facts.put("Full refresh", "Yes");
    }
    parameters.reason().ifPresent(reason -> facts.put("Reason", reason));
    if (!RunLook.notes(run).isEmpty()) {
      facts.put("Notes", RunLook.notes(run));
    }
    return facts;
  }
}
