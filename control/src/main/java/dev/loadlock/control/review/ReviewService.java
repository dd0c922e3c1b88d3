package dev.loadlock.control.review;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.loads.RunService;
import dev.loadlock.control.review.DecisionRuns.Decision;
import dev.loadlock.control.review.ReviewedLoads.Defined;
import dev.loadlock.control.runs.Dispositions;
import dev.loadlock.control.runs.DriftReports;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.runs.Samples;
import dev.loadlock.control.users.Action;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.pipeline.Group;
import dev.loadlock.pipeline.Review;
import dev.loadlock.ports.review.Preview;
import dev.loadlock.ports.targets.FailedRows;
import dev.loadlock.project.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Inspects, approves and discards held rows, without reading a source. A request that cannot be met
 * is a {@link Refusal}, and starts no run.
 */
public final class ReviewService {
  /** The rows of each kind in an inspection, unless more are asked for. */
  public static final int USUAL_SAMPLES = 10;

  private final ServiceContext context;
  private final RunLog log;
  private final ReviewedLoads loads;
  private final NotHeldReasons reasons;

  public ReviewService(ServiceContext context) {
    this.context = context;
    log = new RunLog(context.database());
    loads = new ReviewedLoads(context);
    reasons = new NotHeldReasons(context);
  }

  /** Inspects a stopped run, with up to {@code samples} held rows of each kind. */
  public Inspection inspect(long id, int samples) {
    List<Run> members = loads.members(new RunService(context).find(id, Action.OVERRULE));
    boolean failsCheck = members.stream().anyMatch(Run::failedByCheck);
    List<Run> shown =
        members.stream()
            .filter(
                run ->
                    failsCheck
                        ? run.failedByCheck()
                        : run.id() == id || NotHeldReasons.isHolding(run))
            .sorted(
                Comparator.comparing((Run run) -> run.id() != id)
                    .thenComparing(run -> run.blockedBy().isEmpty()))
            .toList();
    List<Inspection> all = shown.stream().map(run -> inspect(run, samples)).toList();
    return all.get(0).with(all.subList(1, all.size()));
  }

  private Inspection inspect(Run run, int samples) {
    long id = run.id();
    if (run.failedByCheck()) {
      return new Inspection(
          run,
          Optional.empty(),
          new Samples(context.database()).of(run),
          Optional.empty(),
          reasons.whyNotHeld(run));
    }
    String refused = "Run " + id + " has no rows to inspect. ";
    reasons.refuseUnlessHeld(run, refused);
    Defined defined = loads.define(run);
    Preview preview =
        loads
            .vet(defined, refused, review -> review.preview(run.start().id(), samples))
            .orElseThrow(() -> new Refusal(Problem.Code.NOT_HELD, refused, reasons.whyGone(run)));
    return new Inspection(
        run,
        Optional.of(preview),
        FailedRows.NONE,
        new DriftReports(context.database()).of(run).filter(report -> !report.causes().isEmpty()),
        preview.isCurrent() ? Optional.empty() : Optional.of(reasons.whyGone(run)));
  }

  /** Publishes exactly the held rows, as a new run. */
  public RunResult approve(InspectedRows rows, String reason, RunListener listener) {
    Run run = approvable(rows);
    DecisionRuns.requireReason(reason);
    Map<String, Run> held =
        DecisionRuns.byLoad(loads.members(run).stream().filter(NotHeldReasons::isHolding).toList());
    Function<String, Run> heldOf = name -> requireNonNull(held.get(name.toLowerCase(Locale.ROOT)));
    return new DecisionRuns(context)
        .start(
            run,
            held,
            listener,
            member ->
                new Decision(
                    member
                        .request()
                        .parameters()
                        .withMode(Gate.Mode.SKIP_GUARDS, Optional.of(reason)),
                    RunRequest.APPROVAL,
                    member.id()),
            started -> admitApproval(heldOf.apply(started.request().name()), started),
            (pipeline, attempts) ->
                run.start()
                    .group()
                    .map(
                        group ->
                            new Group(pipeline, group.name())
                                .approve(attempts, name -> heldOf.apply(name).start().id()))
                    .orElseGet(
                        () ->
                            List.of(
                                ReviewedLoads.review(pipeline, attempts)
                                    .approve(attempts.get(0), run.start().id()))));
  }

  /** Runs in the transaction that records the approval, so a second one leaves no run behind. */
  private void admitApproval(Run held, Run approval) {
    String refused = "Run " + held.id() + " cannot be approved. ";
    reasons.refuseUnlessHeld(
        new InspectedRows(held.id(), Optional.of(held.attempt()))
            .in(log.find(held.id()).orElseThrow(), refused),
        refused);
    new Dispositions(context.database()).beginApproval(held, approval);
  }

  /** Returns the run, if the caller could approve it now. */
  public Run approvable(InspectedRows rows) {
    Run run = withHeldRows(rows, "cannot be approved", Review::verifyApproval);
    if (new GroupMembership(context.defining(run).project()).hasGrown(run, loads.members(run))) {
      throw new Refusal(
          Problem.Code.NOT_HELD,
          "Run %d cannot be approved. %s now publishes in a group with loads whose rows were not held with it."
              .formatted(run.id(), run.request().name()),
          NotHeldReasons.readAgain(run));
    }
    return run;
  }

  /** Drops the held rows. The run stays failed. */
  public Run discard(InspectedRows rows) {
    Run run = withHeldRows(rows, "has no rows to discard", Review::discard);
    loads.members(run).stream()
        .filter(Run::awaitsReview)
        .forEach(
            member ->
                new Dispositions(context.database()).discard(member, context.caller().actor()));
    return new RunService(context).find(run.id(), Action.OVERRULE);
  }

  /** {@code work} gets the id of the run's attempt, and tells whether the target had its rows. */
  private Run withHeldRows(InspectedRows rows, String refusal, BiPredicate<Review, String> work) {
    String refused = "Run " + rows.runId() + " " + refusal + ". ";
    Run run = rows.in(new RunService(context).find(rows.runId(), Action.OVERRULE), refused);
    List<Run> members =
        loads.members(run).stream()
            .filter(member -> member.id() == run.id() || NotHeldReasons.isHolding(member))
            .toList();
    members.forEach(member -> reasons.refuseUnlessHeld(member, refused));
    List<Run> gone =
        members.stream()
            .filter(
                member ->
                    !loads.vet(
                        loads.define(member),
                        refused,
                        review -> work.test(review, member.start().id())))
            .toList();
    if (!gone.isEmpty()) {
      // Whoever took them meanwhile is the better explanation.
      Run now = log.attempts(gone.get(0).id()).get(gone.get(0).attempt() - 1);
      throw new Refusal(
          Problem.Code.NOT_HELD,
          refused,
          reasons.whyNotHeld(now).orElseGet(() -> reasons.whyGone(gone.get(0))));
    }
    return run;
  }
}
