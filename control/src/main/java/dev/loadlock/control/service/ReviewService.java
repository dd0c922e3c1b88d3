package dev.loadlock.control.service;

import dev.loadlock.control.runs.DriftReports;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.runs.Samples;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.gate.RowCondition;
import dev.loadlock.core.pipeline.Attempt;
import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.core.pipeline.Review;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.pipeline.Step;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.LoadDefinition;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.project.Selection;
import dev.loadlock.core.review.Preview;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.Offenders;
import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Inspects, approves and discards held rows, undoes runs, and purges rows. None of it reads a
 * source. A request that cannot be met is a {@link Refusal}, and starts no run.
 */
public final class ReviewService {
  private final Workspace workspace;
  private final RunLog log;

  /** A load, with where it is defined. */
  private record Defined(Definitions definitions, Load load) {}

  ReviewService(Workspace workspace) {
    this.workspace = workspace;
    log = new RunLog(workspace.database());
  }

  public Inspection inspect(long id) {
    Run run = workspace.runs().find(id, Action.OVERRULE);
    if (run.failedByCheck()) {
      return new Inspection(
          run,
          Optional.empty(),
          new Samples(workspace.database()).of(run),
          Optional.empty(),
          whyNotHeld(run));
    }
    String refused = "Run " + id + " has no rows to inspect. ";
    refuseUnlessHeld(run, refused);
    Defined defined = define(run);
    Preview preview =
        vet(defined, refused, review -> review.preview(run.start().id()))
            .orElseThrow(() -> new Refusal(refused + whyGone(run, defined.load())));
    return new Inspection(
        run,
        Optional.of(preview),
        Offenders.NONE,
        new DriftReports(workspace.database()).of(run).filter(report -> !report.causes().isEmpty()),
        preview.isCurrent() ? Optional.empty() : Optional.of(changed(run)));
  }

  /** Publishes exactly the held rows, as a new run. */
  public RunResult approve(long id, String reason, RunListener listener) {
    Run run = approvable(id);
    Defined defined = define(run);
    RunParameters parameters =
        run.request().parameters().withMode(Gate.Mode.SKIP_GUARDS, Optional.of(required(reason)));
    RunResult approval =
        start(
            defined,
            parameters,
            RunRequest.APPROVAL,
            Optional.of(id),
            listener,
            (review, attempt) -> review.approve(attempt, run.start().id()));
    return new SlotRelease(workspace, defined.definitions(), listener)
        .after(defined.load(), approval);
  }

  /** The run, if the caller could approve it now. */
  Run approvable(long id) {
    return withHeldRows(id, "cannot be approved", Review::verifyApproval);
  }

  /** Drops the held rows. The run stays failed. */
  public Run discard(long id) {
    Run run = withHeldRows(id, "has no rows to discard", Review::discard);
    log.addStep(run, new Step(Run.DISCARDED, "By " + workspace.caller().actor() + "."));
    return workspace.runs().find(id, Action.OVERRULE);
  }

  /** {@code work} gets the id of the run's attempt, and tells whether the target had its rows. */
  private Run withHeldRows(long id, String refusal, BiPredicate<Review, String> work) {
    Run run = workspace.runs().find(id, Action.OVERRULE);
    String refused = "Run " + id + " " + refusal + ". ";
    refuseUnlessHeld(run, refused);
    Defined defined = define(run);
    if (!vet(defined, refused, review -> work.test(review, run.start().id()))) {
      throw new Refusal(refused + whyGone(run, defined.load()));
    }
    return run;
  }

  /** Puts back what a run replaced, as a new run. */
  public RunResult undo(long id, Optional<String> reason, RunListener listener) {
    Run run = undoable(id);
    RunParameters parameters =
        RunParameters.on(run.request().parameters().date()).withMode(Gate.Mode.ENFORCE, reason);
    return start(
        define(run),
        parameters,
        RunRequest.UNDO,
        Optional.of(id),
        listener,
        (review, attempt) -> review.undo(attempt, attemptsOf(run)));
  }

  /** The run, if the caller could undo it now. */
  public Run undoable(long id) {
    Run run = workspace.runs().find(id, Action.OVERRULE);
    String refused = "Run " + id + " cannot be undone. ";
    if (!run.request().publishes()) {
      throw new Refusal(
          refused
              + (run.request().trigger().equals(RunRequest.PURGE)
                  ? "A purge keeps nothing."
                  : run.request()
                      .worded(
                          "It is an undo itself. To have the rows again: loadlock load "
                              + Words.shellWord(run.request().name()))));
    }
    if (run.status() == RunStatus.RUNNING || run.status() == RunStatus.UNKNOWN) {
      throw new Refusal(refused + "Its status is " + Words.keyword(run.status()) + ".");
    }
    return vet(
        define(run),
        refused,
        review -> {
          review.verifyUndo(attemptsOf(run), run.request().parameters().task());
          return run;
        });
  }

  /** Erases rows from a table and from every copy of it. {@code where} is not stored. */
  public RunResult purge(String name, String where, String reason, RunListener listener) {
    Defined defined = define(workspace.defining(name), name);
    Load load = defined.load();
    RunParameters parameters =
        RunParameters.on(workspace.today())
            .withMode(Gate.Mode.ENFORCE, Optional.of(required(reason)));
    RowCondition condition = condition(where);
    if (defined.definitions().project().findListed(load.name()).isEmpty()
        && log.newest(List.of(load.name()), 1).isEmpty()) {
      // A source's patterns take any name, so a mistyped one would seem to have nothing to erase.
      workspace.select(defined.definitions(), List.of(name)).whole();
    }
    vet(
        defined,
        "",
        review -> {
          review.verifyPurge(condition);
          return true;
        });
    Samples samples = new Samples(workspace.database());
    return start(
        defined,
        parameters,
        RunRequest.PURGE,
        Optional.empty(),
        listener,
        (review, attempt) ->
            review.purge(
                attempt,
                condition,
                values ->
                    samples.erase(load.target().description(), load.table().toString(), values)));
  }

  private static RowCondition condition(String where) {
    try {
      return RowCondition.parse(where);
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          "The condition must be about one row, such as \"id = 7\", but "
              + String.valueOf(e.getMessage()).replaceFirst("; to look.*", "")
              + ".");
    }
  }

  private static String required(String reason) {
    if (reason.isBlank()) {
      throw new Refusal("Give a reason, for the record.");
    }
    return reason;
  }

  private void refuseUnlessHeld(Run run, String refused) {
    whyNotHeld(run)
        .ifPresent(
            why -> {
              throw new Refusal(refused + why);
            });
  }

  private Optional<String> whyNotHeld(Run run) {
    if (run.failedByCheck()) {
      return Optional.of(
          run.request()
              .worded(
                  "A check failed, and checks are never skipped. Fix the source or the check, then: loadlock runs restart "
                      + run.id()));
    }
    if (!run.failedByGuard()) {
      return Optional.of("No guard stopped it, and no drift rule.");
    }
    if (log.isApproved(run.id())) {
      return Optional.of("It has already been approved.");
    }
    return run.awaitsReview()
        ? Optional.empty()
        : Optional.of(
            (run.hasStep(Run.DISCARDED)
                    ? "Its rows were discarded."
                    : "Its rows were not held; see keep_blocked.")
                + readAgain(run));
  }

  private String whyGone(Run run, Load load) {
    boolean expired =
        load.settings()
            .retention()
            .blocked()
            .flatMap(keep -> run.finishedAt().map(end -> end.plus(keep)))
            .filter(workspace.caller().now()::isBefore)
            .isEmpty();
    return (expired ? "Its rows have expired; see keep_blocked." : changed(run)) + readAgain(run);
  }

  private static String changed(Run run) {
    return run.start().table() + " has changed since the rows were held.";
  }

  private static String readAgain(Run run) {
    return run.request().worded("\n  To read the source again:  loadlock runs restart " + run.id());
  }

  private Set<String> attemptsOf(Run run) {
    return log.attempts(run.id()).stream()
        .map(attempt -> attempt.start().id())
        .collect(Collectors.toSet());
  }

  private Defined define(Run run) {
    Defined defined = define(workspace.defining(run), run.request().name());
    Load load = defined.load();
    if (!load.table().toString().equalsIgnoreCase(run.start().table())
        || !load.target().description().equals(run.start().target())) {
      throw new Refusal(
          "Run %d was for %s in %s, which %s no longer loads."
              .formatted(run.id(), run.start().table(), run.start().target(), load.name()));
    }
    return defined;
  }

  /** {@code name} is a load's, or a dimension's or a fact's. */
  private Defined define(Definitions definitions, String name) {
    List<LoadDefinition> loads =
        definitions
            .project()
            .findWithoutAsking(name)
            .map(List::of)
            .orElseGet(() -> workspace.select(definitions, List.of(name)).whole().loads());
    loads.forEach(load -> workspace.identity().require(Action.OVERRULE, Subject.of(load)));
    List<Load> ready = Selection.of(loads).ready();
    if (ready.stream().map(Load::table).distinct().count() != 1) {
      throw new Refusal(
          name
              + " stands for "
              + Words.count(ready.size(), "load")
              + ". Name one table; loadlock plan lists them.");
    }
    return new Defined(definitions, ready.get(0));
  }

  private <T> T vet(Defined defined, String refused, Function<Review, T> question) {
    try (WorkFolder work = workspace.newWorkFolder()) {
      return question.apply(
          new Review(
              workspace.pipeline(defined.definitions().project(), work),
              defined.load(),
              workspace.caller().cancellation()));
    } catch (RunFailure e) {
      throw e.kind() == RunFailure.Kind.REFUSED ? new Refusal(refused + e.getMessage()) : e;
    }
  }

  private RunResult start(
      Defined defined,
      RunParameters parameters,
      String trigger,
      Optional<Long> about,
      RunListener listener,
      BiFunction<Review, Attempt, Outcome> task) {
    Load load = defined.load();
    return new Runner(
            workspace,
            defined.definitions(),
            load,
            listener,
            (pipeline, attempt) ->
                task.apply(new Review(pipeline, load, attempt.cancellation()), attempt))
        .start(
            new RunRequest(load.name(), defined.definitions().copy(), parameters, trigger, about));
  }
}
