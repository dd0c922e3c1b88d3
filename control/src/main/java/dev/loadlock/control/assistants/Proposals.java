package dev.loadlock.control.assistants;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.context.Chosen;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.execution.RunAdmission;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.guards.GuardService;
import dev.loadlock.control.loads.RunService;
import dev.loadlock.control.requests.Effect;
import dev.loadlock.control.requests.Proposal;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.review.ReviewService;
import dev.loadlock.control.review.UndoService;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.gate.Rules;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.ports.review.HeldDiff;
import dev.loadlock.project.Load;
import dev.loadlock.project.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Carries out proposals through the other services.
 *
 * @param veto sees what would weaken a guard or overrule one, once the caller's grants have been
 *     checked; if it throws, nothing has changed
 */
record Proposals(ServiceContext context, Consumer<Effect> veto, RunListener listener) {
  ProposalResult carryOut(Proposal proposal) {
    return switch (proposal.kind()) {
      case SET_GUARDS ->
          ProposalResult.of(
              new GuardService(context).set(proposal.names(), proposal.changes(), this::review));
      case RESET_GUARDS ->
          ProposalResult.of(new GuardService(context).reset(proposal.names(), this::review));
      case LOAD -> new ProposalResult(load(proposal), List.of());
      case RESTART -> ProposalResult.of(restart(proposal.run().orElseThrow()));
      case APPROVE ->
          ProposalResult.of(
              approve(
                  new InspectedRows(proposal.run().orElseThrow(), proposal.attempt()),
                  proposal.reason().orElse("")));
      case UNDO -> ProposalResult.of(undo(proposal.run().orElseThrow(), proposal.reason()));
      case UNDO_TO -> ProposalResult.of(undoTo(proposal.run().orElseThrow(), proposal.reason()));
      case RERUN -> ProposalResult.of(rerun(proposal.run().orElseThrow(), proposal.reason()));
    };
  }

  private void review(List<GuardService.Edit> edits) {
    List<String> lines = new ArrayList<>();
    boolean weakens = false;
    for (GuardService.Edit edit : edits) {
      for (Rule guard : Rules.ALL) {
        GuardSetting before = edit.before().of(guard);
        GuardSetting after = edit.after().of(guard);
        weakens |= after.isWeakerThan(before);
        if (!after.toString().equals(before.toString())) {
          lines.add(
              "Change the guard %s of %s from %s to %s."
                  .formatted(guard.fullTitle(), edit.load().name(), before, after));
        }
      }
    }
    if (weakens) {
      veto.accept(
          new Effect(
              String.join("\n", lines),
              edits.stream().map(edit -> Subject.of(edit.load())).toList()));
    }
  }

  private LoadResults load(Proposal proposal) {
    RunParameters parameters = proposal.parameters();
    List<String> names = proposal.names();
    if (parameters.overrules() && !names.isEmpty()) {
      List<Load> loads =
          new RunAdmission(context)
              .admit(Chosen.alone(context.select(context.project(), names).whole()), parameters);
      // A source may gain a table, and only those that the person was shown may skip their guards.
      names = loads.stream().map(Load::name).toList();
      veto.accept(
          new Effect(
              "Load "
                  + String.join(", ", names)
                  + without(parameters.mode())
                  + describe(parameters),
              loads.stream().map(Subject::of).toList()));
    }
    return new RunService(context)
        .load(new LoadRequest(names, parameters, parameters.date(), 1), listener);
  }

  private RunResult restart(long id) {
    Run run = new RunService(context).restartable(id);
    for (Run member : new RunService(context).membersOf(run, Action.EXECUTE)) {
      if (member.request().parameters().overrules()) {
        context.identity().require(Action.OVERRULE, member.start().subject());
        ask(
            current(member),
            "Restart "
                + title(member)
                + (member.request().parameters().skipsGuards()
                    ? ", which skips the guards"
                    : ", which accepts drift")
                + describe(member.request().parameters()));
        break;
      }
    }
    return new RunService(context).restart(id, listener);
  }

  private RunResult rerun(long id, Optional<String> reason) {
    Run run = current(new RunService(context).blocked(id));
    ask(
        run,
        "Repeat "
            + title(run)
            + without(run.overruling())
            + describe(run.request().parameters())
            + "\n"
            + whatStopped(run));
    return new RunService(context).rerun(id, Optional.of(run.overruling()), reason, listener);
  }

  /** Refuses an outdated run, whose counts would mislead the person who judges by them. */
  private static Run current(Run run) {
    if (run.isApproved() || run.disposition().overtaken()) {
      throw new Refusal(
          Problem.Code.OUTDATED,
          "The load has succeeded since run "
              + run.id()
              + ", so its counts say nothing of the source now. Load it as usual; if that run is blocked, ask about that one.");
    }
    return run;
  }

  private static String without(Gate.Mode mode) {
    return mode == Gate.Mode.SKIP_GUARDS ? " without guards" : " whatever drift finds";
  }

  private RunResult approve(InspectedRows rows, String reason) {
    Run run = new ReviewService(context).approvable(rows);
    if (reason.isBlank()) {
      throw new Refusal("An approval needs a reason.");
    }
    HeldDiff difference =
        new ReviewService(context).inspect(run.id(), 0).difference().orElseThrow();
    // A restart holds other rows, which a grant for this attempt must not publish.
    ask(
        run,
        "Publish the held rows of %s, attempt %d. That adds %s, changes %s and removes %s.\n%s"
            .formatted(
                title(run),
                run.attempt(),
                Words.count(difference.added(), "row"),
                Words.number(difference.changed()),
                Words.number(difference.removed()),
                whatStopped(run)));
    return new ReviewService(context)
        .approve(new InspectedRows(run.id(), Optional.of(run.attempt())), reason, listener);
  }

  private RunResult undo(long id, Optional<String> reason) {
    Run run = new UndoService(context).undoable(id);
    ask(
        run,
        "Undo %s, which published %s to %s for %s."
            .formatted(
                title(run),
                Words.count(run.rows().published(), "row"),
                run.start().table(),
                run.request().parameters().date()));
    return new UndoService(context).undo(id, reason, listener);
  }

  private RunResult undoTo(long id, Optional<String> reason) {
    List<Run> later = new UndoService(context).undoableTo(id);
    Run run = new RunService(context).show(id);
    // The runs are named, so that a grant does not cover one that is published after it.
    ask(
        run,
        "Take %s back to how %s left it. That undoes %s: %s."
            .formatted(
                run.start().table(),
                title(run),
                Words.count(later.size(), "run"),
                later.stream().map(undone -> Long.toString(undone.id())).collect(joining(", "))));
    return new UndoService(context).undoTo(id, reason, listener);
  }

  private void ask(Run run, String summary) {
    List<Run> members = new RunService(context).membersOf(run, Action.VIEW);
    String others =
        members.stream()
            .filter(member -> member.id() != run.id())
            .map(
                member ->
                    "\nThe same goes for "
                        + title(member)
                        + ", of its group"
                        + (member.blockedBy().isEmpty() ? "." : ". " + whatStopped(member)))
            .collect(joining());
    veto.accept(
        new Effect(
            summary + others,
            members.stream().map(member -> member.start().subject()).distinct().toList()));
  }

  private static String title(Run run) {
    return "run " + run.id() + " of " + run.request().name();
  }

  // The run's own message is avoided, since a purge would not reach its examples here.
  private static String whatStopped(Run run) {
    return "It had %s for %s, against %s there, and was stopped by %s."
        .formatted(
            Words.count(run.rows().staged(), "row"),
            run.start().table(),
            Words.number(run.rows().before()),
            String.join(", ", run.blockedBy()));
  }

  private static String describe(RunParameters parameters) {
    return ", for "
        + parameters.date()
        + (parameters.fullRefresh() ? ", as a full refresh" : "")
        + parameters
            .startCursor()
            .map(value -> ", from the cursor \"" + Words.excerpt(value) + '"')
            .orElse("")
        + parameters
            .endCursor()
            .map(value -> ", up to the cursor \"" + Words.excerpt(value) + '"')
            .orElse("")
        + parameters.synchronizeDays().map(days -> ", over " + Words.count(days, "day")).orElse("")
        + ". Rows can be removed.";
  }
}
