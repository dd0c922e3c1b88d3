package dev.loadlock.control.review;

import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.runs.Disposition;
import dev.loadlock.control.runs.Dispositions;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Part;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.project.Refusal;
import java.util.Optional;

/** Says why a run has no rows to review, and how to go on from there. */
final class NotHeldReasons {
  private final ServiceContext context;
  private final RunLog log;

  NotHeldReasons(ServiceContext context) {
    this.context = context;
    log = new RunLog(context.database());
  }

  static boolean isHolding(Run member) {
    return member.disposition().heldUntil().isPresent();
  }

  void refuseUnlessHeld(Run run, String refused) {
    whyNotHeld(run)
        .ifPresent(
            why -> {
              throw new Refusal(Problem.Code.NOT_HELD, refused, why);
            });
  }

  Optional<Problem> whyNotHeld(Run run) {
    if (run.failedByCheck()) {
      long source = run.request().readsSource() ? run.id() : run.request().rerunOf().orElseThrow();
      return notHeld(
          "A check failed, and checks are never skipped. Fix the source or the check, then: ",
          again(run, NextCommand.Action.RESTART.of(source)));
    }
    if (!run.failedByGuard() && !(run.wasStoppedByItsGroup() && isHolding(run))) {
      return notHeld(
          run.wasStoppedByItsGroup()
              ? "Its group holds no rows. " + run.summary()
              : "No guard stopped it, and no drift rule.");
    }
    return switch (run.disposition().review()) {
      case APPROVED -> notHeld("It has already been approved.");
      case DISCARDED -> notHeld("Its rows were discarded.", readAgain(run));
      case NOT_HELD ->
          notHeld(
              log.groupOf(run).stream().anyMatch(Run::failedByCheck)
                  ? "Another load of its group failed a check, so no rows were held."
                  : "Its rows were not held; see keep_blocked.",
              readAgain(run));
      case SUPERSEDED, EXPIRED -> Optional.of(whyGone(run));
      case HELD ->
          new Dispositions(context.database())
              .approvalOf(run)
              .filter(
                  approval ->
                      approval.status() != RunStatus.FAILED && !approval.wasStoppedByItsGroup())
              .flatMap(approval -> notHeld("Run " + approval.id() + " is approving it."));
    };
  }

  private static Optional<Problem> notHeld(Object... why) {
    return Optional.of(Problem.of(Problem.Code.NOT_HELD, why));
  }

  Problem whyGone(Run run) {
    boolean expired =
        run.disposition().review() != Disposition.Review.SUPERSEDED
            && run.disposition().heldUntil().filter(context.now()::isBefore).isEmpty();
    return Problem.of(
        Problem.Code.NOT_HELD,
        expired
            ? "Its rows have expired; see keep_blocked."
            : run.start().table() + " has changed since the rows were held.",
        readAgain(run));
  }

  static Problem readAgain(Run run) {
    NextCommand restart = NextCommand.Action.RESTART.of(run.id());
    return run.request().isOfJavaTable()
        ? Problem.of(Problem.Code.NOT_HELD, " To read the source again: ", again(run, restart))
        : Problem.of(Problem.Code.NOT_HELD, restart.as("To read the source again"));
  }

  /** Words a command to load again. Only its own program can read a Java table again. */
  static Part again(Run run, NextCommand command) {
    return run.request().isOfJavaTable()
        ? new Part.Text(command.in(run.request().terms()))
        : command;
  }
}
