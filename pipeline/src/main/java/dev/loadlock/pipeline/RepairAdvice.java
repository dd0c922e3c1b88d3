package dev.loadlock.pipeline;

import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Part;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.problem.Remedy;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.project.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The failure of a run that cannot make its table equal its source, with the ways to mend that. */
public final class RepairAdvice {
  static final Problem RELOAD =
      Problem.of(
          Problem.Code.NEEDS_RELOAD,
          "Load everything again with ",
          Part.option("full_refresh"),
          ".");

  private RepairAdvice() {}

  /** Returns the command that a member of a group takes in place of a repair. */
  public static Remedy reloadWithGroup(String load) {
    return NextCommand.Action.LOAD
        .of(load)
        .with("full_refresh")
        .as("To load it again, with its group");
  }

  /** Rewrites the advice for a member of a group, which a repair would publish alone. */
  public static Problem inGroup(Problem problem) {
    List<Remedy> remedies = new ArrayList<>(problem.remedies());
    for (Remedy remedy : problem.remedies()) {
      if (remedy.command().options().containsKey("repair")) {
        Remedy reload = reloadWithGroup(remedy.command().subject());
        remedies.removeIf(other -> other.command().equals(reload.command()));
        remedies.set(remedies.indexOf(remedy), reload);
      }
    }
    return problem.offering(List.copyOf(remedies));
  }

  static void refuse(Load load, Optional<String> obstacle) {
    if (obstacle.isPresent()) {
      throw needed(load, obstacle.get());
    }
  }

  /** Returns the failure with its remedies. {@code why} must be whole sentences. */
  static RunFailure needed(Load load, String why) {
    Remedy refresh =
        NextCommand.Action.LOAD.of(load.name()).with("full_refresh").as("To load everything again");
    // A copy is no load of a project, so only its own command can name it.
    if (load.sourceId().place().isEmpty() && !load.source().startsAtCursor()) {
      return new RunFailure(Problem.Code.NEEDS_RELOAD, why + " ", RELOAD);
    }
    NextCommand verify = NextCommand.Action.VERIFY.of(load.name());
    return VerifyingRun.obstacle(load).isPresent()
        ? new RunFailure(Problem.Code.NEEDS_RELOAD, why, refresh)
        : new RunFailure(
            Problem.Code.NEEDS_RELOAD,
            why
                + "\nMaking the table equal its source deletes the rows that the source no longer has.",
            verify.as("To see what differs"),
            verify.with("repair").as("To mend the table"),
            refresh);
  }
}
