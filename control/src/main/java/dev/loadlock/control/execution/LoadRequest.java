package dev.loadlock.control.execution;

import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.core.problem.Part;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.RunUnit;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * A request to run loads.
 *
 * @param names of loads or sources; none for all of them
 * @param lastDate each load runs for every date from the parameters' to this one
 * @param jobs how many loads may run at once, or {@link #AS_MANY_AS_PAY}
 * @param slot present if a workflow asks
 */
public record LoadRequest(
    List<String> names,
    RunParameters parameters,
    LocalDate lastDate,
    int jobs,
    Optional<InSlot> slot) {
  /** One load at a time, but for many small ones that are faster side by side. */
  static final int AS_MANY_AS_PAY = 0;

  /** A workflow's slot, with the loads that need no further run in it. */
  public record InSlot(long id, List<String> done) {}

  public LoadRequest(List<String> names, RunParameters parameters, LocalDate lastDate, int jobs) {
    this(names, parameters, lastDate, jobs, Optional.empty());
  }

  /** Returns a request to compare the same loads with their sources, and perhaps repair them. */
  public LoadRequest verifying(boolean repair) {
    if (parameters.overrules() && !repair) {
      throw LoadFlags.wrong(
          Part.option(parameters.overrulingOption()),
          " goes only with ",
          Part.option("repair"),
          ", since a comparison publishes nothing.");
    }
    return new LoadRequest(
        names,
        parameters.withTask(repair ? RunParameters.Task.REPAIR : RunParameters.Task.VERIFY),
        lastDate,
        jobs,
        slot);
  }

  /** Those of the selected loads that are still to run. */
  List<RunUnit> remaining(List<RunUnit> selected) {
    List<String> done = slot.map(InSlot::done).orElse(List.of());
    return selected.stream()
        .filter(
            unit ->
                unit.loads().stream()
                    .allMatch(load -> done.stream().noneMatch(load.name()::equalsIgnoreCase)))
        .toList();
  }

  /** Gives a run the trigger and the slot of this request, if a workflow made it. */
  RunRequest stamp(RunRequest run) {
    return slot.map(within -> run.scheduledIn(within.id())).orElse(run);
  }
}
