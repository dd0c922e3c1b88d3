package dev.loadlock.control.review;

import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.Execution;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.execution.Runner;
import dev.loadlock.control.review.ReviewedLoads.Defined;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.runs.Samples;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Load;
import dev.loadlock.project.NestedSettings;
import dev.loadlock.project.Refusal;
import dev.loadlock.project.RunUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Erases rows. A request that cannot be met is a {@link Refusal}, and starts no run. */
public final class PurgeService {
  private final ServiceContext context;
  private final RunLog log;
  private final ReviewedLoads loads;

  public PurgeService(ServiceContext context) {
    this.context = context;
    log = new RunLog(context.database());
    loads = new ReviewedLoads(context);
  }

  /**
   * Erases rows from a table and from every copy of it, and their items from its child tables.
   * {@code where} is not stored. It returns the table's own run, or that of a child which failed.
   */
  public RunResult purge(String name, String where, String reason, RunListener listener) {
    RowCondition condition = condition(where);
    Defined defined = purgeable(name, condition);
    RunParameters parameters =
        RunParameters.on(context.today())
            .withMode(Gate.Mode.ENFORCE, Optional.of(DecisionRuns.requireReason(reason)));
    // Only the parents tell which child rows go, so they stay until those are gone.
    for (Defined child : childrenOf(defined)) {
      Optional<RunResult> failed =
          loads
              .vet(defined, "", review -> review.childrenToPurge(condition, child.load()))
              .map(items -> purge(child, items, parameters, listener))
              .filter(result -> result.kind() != RunOutcome.Kind.SUCCEEDED);
      if (failed.isPresent()) {
        return failed.get();
      }
    }
    return purge(defined, condition, parameters, listener);
  }

  /** Returns the child tables at every level, each after its own children. */
  private List<Defined> childrenOf(Defined parent) {
    List<Defined> all = new ArrayList<>();
    for (NestedSettings.Child child : parent.load().settings().nested().children()) {
      Defined defined = loads.define(parent.definitions(), child.nameBelow(parent.load().name()));
      all.addAll(childrenOf(defined));
      all.add(defined);
    }
    return all;
  }

  private RunResult purge(
      Defined defined, RowCondition condition, RunParameters parameters, RunListener listener) {
    Load load = defined.load();
    Samples samples = new Samples(context.database());
    RunRequest request =
        new RunRequest(
            load.name(),
            defined.definitions().copy(),
            parameters,
            RunRequest.PURGE,
            Optional.empty());
    Runner.Task task =
        (pipeline, attempts) ->
            List.of(
                ReviewedLoads.review(pipeline, attempts)
                    .purge(
                        attempts.get(0),
                        condition,
                        values ->
                            samples.erase(
                                load.target().description(), load.table().toString(), values)));
    return Execution.of(
            context,
            defined.definitions(),
            listener,
            runs -> runs.runner(RunUnit.of(load), task).start(any -> request))
        .get(0);
  }

  /** Returns how many rows of the table itself a purge would erase now. */
  public long countToPurge(String name, String where) {
    RowCondition condition = condition(where);
    return loads.vet(purgeable(name, condition), "", review -> review.countToPurge(condition));
  }

  private Defined purgeable(String name, RowCondition condition) {
    Defined defined = loads.define(context.defining(name), name);
    String load = defined.load().name();
    if (defined.definitions().project().findListed(load).isEmpty()
        && log.newest(List.of(load), 1).isEmpty()) {
      // A source's patterns take any name, so a mistyped one would seem to have nothing to erase.
      context.select(defined.definitions(), List.of(name)).whole();
    }
    return loads.vet(
        defined,
        "",
        review -> {
          review.verifyPurge(condition);
          return defined;
        });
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
}
