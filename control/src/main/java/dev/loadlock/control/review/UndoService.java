package dev.loadlock.control.review;

import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.loads.RunService;
import dev.loadlock.control.review.DecisionRuns.Decision;
import dev.loadlock.control.runs.Dispositions;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.users.Action;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.Group;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Takes runs back. A request that cannot be met is a {@link Refusal}, and starts no run. */
public final class UndoService {
  private final ServiceContext context;
  private final RunLog log;
  private final ReviewedLoads loads;

  public UndoService(ServiceContext context) {
    this.context = context;
    log = new RunLog(context.database());
    loads = new ReviewedLoads(context);
  }

  /** Puts back what a run replaced, as a new run. */
  public RunResult undo(long id, Optional<String> reason, RunListener listener) {
    Run run = undoable(id);
    return undo(
        run,
        publishers(run).stream()
            .map(member -> new UndoneRuns(member, List.of(member), attemptsOf(member)))
            .toList(),
        reason,
        listener);
  }

  /**
   * Leaves a run's table, or its group's, as that run left it, by undoing all later runs as one.
   */
  public RunResult undoTo(long id, Optional<String> reason, RunListener listener) {
    Run run = new RunService(context).find(id, Action.OVERRULE);
    return undo(run, wayBackTo(run), reason, listener);
  }

  /** Returns the runs that the caller could undo now to get back to this one. */
  public List<Run> undoableTo(long id) {
    return wayBackTo(new RunService(context).find(id, Action.OVERRULE)).stream()
        .flatMap(step -> step.runs().stream())
        .sorted(Comparator.comparingLong(Run::id))
        .toList();
  }

  private List<UndoneRuns> wayBackTo(Run run) {
    String refused = run.start().table() + " cannot go back to run " + run.id() + ". ";
    if (!run.request().publishes()) {
      throw new Refusal(refused + "Name a run that loaded it, and not an undo or a purge.");
    }
    refuseUnsettled(run, refused);
    WayBack way =
        new WayBack(
            log,
            member ->
                loads.vet(
                    loads.define(member),
                    refused,
                    review -> review.laterCommits(attemptsOf(member))),
            this::publishers);
    List<UndoneRuns> steps = ReviewedLoads.refusing(refused, () -> way.to(publishers(run)));
    for (UndoneRuns step : steps) {
      step.runs()
          .forEach(later -> context.identity().require(Action.OVERRULE, later.start().subject()));
      loads.vet(
          loads.define(step.named()),
          refused,
          review -> {
            review.verifyUndo(step.attemptIds(), step.task());
            return step;
          });
    }
    return steps;
  }

  private RunResult undo(
      Run asked, List<UndoneRuns> steps, Optional<String> reason, RunListener listener) {
    Function<String, UndoneRuns> stepOf =
        name ->
            steps.stream()
                .filter(step -> step.named().request().name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow();
    return new DecisionRuns(context)
        .start(
            asked,
            DecisionRuns.byLoad(steps.stream().map(UndoneRuns::named).toList()),
            listener,
            member ->
                new Decision(
                    RunParameters.on(member.request().parameters().date())
                        .withMode(Gate.Mode.ENFORCE, reason),
                    RunRequest.UNDO,
                    stepOf.apply(member.request().name()).earliest().id()),
            started -> {
              UndoneRuns step = stepOf.apply(started.request().name());
              step.runs().stream()
                  .filter(later -> later.id() != step.earliest().id())
                  .forEach(later -> new Dispositions(context.database()).beginUndo(later, started));
            },
            (pipeline, attempts) ->
                asked
                    .start()
                    .group()
                    .map(
                        group ->
                            new Group(pipeline, group.name())
                                .undo(attempts, name -> stepOf.apply(name).attemptIds()))
                    .orElseGet(
                        () ->
                            List.of(
                                ReviewedLoads.review(pipeline, attempts)
                                    .undo(attempts.get(0), steps.get(0).attemptIds()))));
  }

  private static void refuseUnsettled(Run run, String refused) {
    if (run.status() == RunStatus.RUNNING || run.status() == RunStatus.UNKNOWN) {
      throw new Refusal(refused + "Its status is " + Words.keyword(run.status()) + ".");
    }
  }

  /** Leaves out a member whose source had no columns yet, since it has no table to put back. */
  private List<Run> publishers(Run run) {
    return loads.members(run).stream()
        .filter(
            member ->
                member.id() == run.id()
                    || member.rows().published() > 0
                    || loads
                        .define(member)
                        .load()
                        .describe(context.caller().cancellation())
                        .exists())
        .toList();
  }

  /** Returns the run, if the caller could undo it now. */
  public Run undoable(long id) {
    Run run = new RunService(context).find(id, Action.OVERRULE);
    String refused = "Run " + id + " cannot be undone. ";
    if (!run.request().publishes()) {
      throw new Refusal(
          Problem.Code.REFUSED,
          refused,
          run.request().trigger().equals(RunRequest.PURGE)
              ? Problem.of(Problem.Code.REFUSED, "A purge keeps nothing.")
              : Problem.of(
                  Problem.Code.REFUSED,
                  "It is an undo itself. To have the rows again: ",
                  NotHeldReasons.again(run, NextCommand.Action.LOAD.of(run.request().name()))));
    }
    refuseUnsettled(run, refused);
    for (Run member : publishers(run)) {
      loads.vet(
          loads.define(member),
          member.id() == id ? refused : refused + "Nor can run " + member.id() + " of its group. ",
          review -> {
            review.verifyUndo(attemptsOf(member), member.request().parameters().task());
            return member;
          });
    }
    return run;
  }

  private Set<String> attemptsOf(Run run) {
    return log.attempts(run.id()).stream()
        .map(attempt -> attempt.start().id())
        .collect(Collectors.toSet());
  }
}
