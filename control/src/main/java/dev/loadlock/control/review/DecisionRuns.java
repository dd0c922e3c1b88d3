package dev.loadlock.control.review;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.context.Definitions;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.Execution;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.execution.Runner;
import dev.loadlock.control.runs.GroupRun;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Load;
import dev.loadlock.project.Refusal;
import dev.loadlock.project.RunUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Starts the runs that carry out a person's decision on earlier runs: approvals and undos. */
final class DecisionRuns {
  /** What is asked for a run that a person decides on. */
  record Decision(RunParameters parameters, String trigger, long aboutRun) {}

  private final ServiceContext context;
  private final ReviewedLoads loads;

  DecisionRuns(ServiceContext context) {
    this.context = context;
    loads = new ReviewedLoads(context);
  }

  /**
   * Starts a run about each of these, which are {@code asked} and the rest of its group, by load.
   */
  RunResult start(
      Run asked,
      Map<String, Run> about,
      RunListener listener,
      Function<Run, Decision> decisions,
      Consumer<Run> admit,
      Runner.Task task) {
    Definitions definitions = context.defining(asked);
    RunUnit unit =
        new RunUnit(
            asked.start().group().map(GroupRun::name),
            about.values().stream().map(run -> loads.define(run).load()).toList());
    Function<Load, RunRequest> requests =
        load -> {
          Run earlier = requireNonNull(about.get(load.name().toLowerCase(Locale.ROOT)));
          Decision decision = decisions.apply(earlier);
          return new RunRequest(
              earlier.request().name(),
              definitions.copy(),
              decision.parameters(),
              decision.trigger(),
              Optional.of(decision.aboutRun()));
        };
    return RunResult.of(
        asked.request().name(),
        Execution.of(
            context,
            definitions,
            listener,
            runs -> runs.runner(unit, task).start(requests, admit)));
  }

  static Map<String, Run> byLoad(List<Run> runs) {
    Map<String, Run> byLoad = new LinkedHashMap<>();
    runs.forEach(run -> byLoad.put(run.request().name().toLowerCase(Locale.ROOT), run));
    return byLoad;
  }

  static String requireReason(String reason) {
    if (reason.isBlank()) {
      throw new Refusal("Give a reason, for the record.");
    }
    return reason;
  }
}
