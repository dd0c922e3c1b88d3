package dev.loadlock.control.execution;

import dev.loadlock.control.context.Definitions;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.guards.GuardSettings;
import dev.loadlock.control.lineage.LineageReporter;
import dev.loadlock.control.notify.Notifier;
import dev.loadlock.control.requests.RequestStore;
import dev.loadlock.control.runs.AttemptStart;
import dev.loadlock.control.runs.DriftReports;
import dev.loadlock.control.runs.GroupRun;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.runs.Samples;
import dev.loadlock.control.runs.TableSizes;
import dev.loadlock.control.runs.Verifications;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.control.users.Subject;
import dev.loadlock.control.workflows.ScheduleHolds;
import dev.loadlock.core.gate.Guards;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.MemoryBudget;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.Attempt;
import dev.loadlock.pipeline.Pipeline;
import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.project.Load;
import dev.loadlock.project.Project;
import dev.loadlock.project.Refusal;
import dev.loadlock.project.RunUnit;
import dev.loadlock.project.TableSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a load, or the loads of a group: records each attempt, limits its time, and retries what may
 * pass.
 */
public record Runner(
    ServiceContext context,
    Definitions definitions,
    RunUnit unit,
    RunListener listener,
    Task task) {

  /** Takes one attempt for each of the unit's loads, and returns their outcomes. */
  @FunctionalInterface
  public interface Task {
    List<RunOutcome> perform(Pipeline pipeline, List<Attempt> attempts);
  }

  /** Starts a run for each load. */
  public List<RunResult> start(Function<Load, RunRequest> requests) {
    return start(requests, run -> {});
  }

  /** {@code admit} runs in the transaction that records the runs, and undoes that by throwing. */
  public List<RunResult> start(Function<Load, RunRequest> requests, Consumer<Run> admit) {
    return withRetries(
        withinMemory(
            (load, start) -> {
              Run run = open(requests.apply(load), start);
              admit.accept(run);
              return run;
            }));
  }

  /** Records runs that do not start. They skip no guard, whatever they were asked. */
  List<RunResult> skip(Function<Load, RunRequest> requests, Problem why) {
    String id = context.caller().ids().get();
    RunOutcome outcome = RunOutcome.skipped(why);
    List<RunResult> results =
        context
            .database()
            .transaction(
                handle ->
                    unit.loads().stream()
                        .map(
                            load ->
                                new RunResult(
                                    finish(
                                        load,
                                        log().start(requests.apply(load), startOf(id, load)),
                                        outcome,
                                        context.now()),
                                    outcome,
                                    Optional.empty()))
                        .toList());
    results.forEach(
        result -> {
          listener.started(result.run());
          listener.finished(result);
        });
    return results;
  }

  /**
   * Makes another attempt of these runs, and refuses if someone else has been first.
   *
   * @param newcomers asks for a run of a load that has joined their group since
   */
  public List<RunResult> restart(List<Run> earlier, Function<Load, RunRequest> newcomers) {
    return withRetries(again(earlier, newcomers));
  }

  private List<RunResult> again(List<Run> earlier, Function<Load, RunRequest> newcomers) {
    return withinMemory(reopening(earlier, newcomers));
  }

  private BiFunction<Load, AttemptStart, Run> reopening(
      List<Run> earlier, Function<Load, RunRequest> newcomers) {
    return (load, start) ->
        earlier.stream()
            .filter(run -> run.request().name().equalsIgnoreCase(load.name()))
            .findFirst()
            .map(
                run ->
                    log()
                        .startAgain(run, start)
                        .orElseThrow(
                            () ->
                                new Refusal(
                                    "Run "
                                        + run.id()
                                        + " has just been restarted by someone else.")))
            .orElseGet(() -> open(newcomers.apply(load), start));
  }

  private AttemptStart startOf(String workId, Load load) {
    return new AttemptStart(
        unit.group().isPresent()
            ? context.caller().ids().get()
            : workId + (unit.isRehearsal() ? "." + unit.loads().indexOf(load) : ""),
        load.target().description(),
        load.table().toString(),
        Subject.of(load),
        context.caller().actor(),
        context.caller().now(),
        unit.group().map(group -> new GroupRun(group, workId)),
        context.environment());
  }

  private Run open(RunRequest request, AttemptStart start) {
    Run run = log().start(request, start);
    if (request.parameters().overrules()) {
      new GuardSettings(context).noteOverruling(definitions, run);
    }
    return run;
  }

  private List<RunResult> withRetries(List<RunResult> first) {
    List<RunResult> results = first;
    int retries = unit.loads().stream().mapToInt(load -> load.settings().retries()).max().orElse(0);
    boolean lostRetries = false;
    for (int retry = 0;
        retry < retries && lead(results).kind() == RunOutcome.Kind.RETRYABLE;
        retry++) {
      try {
        new Notifier(context).awaitRetry(lead(results).run(), TableSettings.pauseBefore(retry));
        context.caller().cancellation().sleep(TableSettings.pauseBefore(retry));
      } catch (RunFailure stopped) {
        lostRetries = true;
        break;
      }
      List<Run> failed = results.stream().map(RunResult::run).toList();
      try {
        results = again(failed, load -> failed.get(0).request());
      } catch (Refusal takenOver) {
        break;
      }
    }
    RunResult lead = lead(results);
    Optional<String> ending = context.caller().cancellation().reason();
    if (ending.isPresent() && (lostRetries || lead.run().summary().contains(ending.get()))) {
      listener.interrupted(lead.run());
    }
    Run reported =
        new Notifier(context).report(lead.run(), results.stream().map(RunResult::outcome).toList());
    return results.stream()
        .map(result -> result.run().id() == reported.id() ? result.with(reported) : result)
        .toList();
  }

  /**
   * Returns the result that speaks for all: the first that went wrong, else the first with a
   * warning of a rule.
   */
  private static RunResult lead(List<RunResult> results) {
    return Stream.of(
            results.stream().filter(result -> result.run().needsAttention()),
            results.stream()
                .filter(
                    result ->
                        result.outcome().cautions().stream()
                            .anyMatch(caution -> caution.code() == Problem.Code.RULE_WARNING)),
            results.stream())
        .flatMap(candidates -> candidates)
        .findFirst()
        .orElseThrow();
  }

  /** Makes an attempt within the default share of memory, and if that fails it, one without. */
  private List<RunResult> withinMemory(BiFunction<Load, AttemptStart, Run> open) {
    if (!unit.loads().stream().allMatch(load -> load.source().isRepeatable())) {
      return attempt(open);
    }
    MemoryBudget budget = new MemoryBudget();
    List<RunResult> results = budget.covering(() -> attempt(open));
    List<Run> runs = results.stream().map(RunResult::run).toList();
    if (!budget.wasExceeded()
        || context.caller().cancellation().reason().isPresent()
        || runs.stream().noneMatch(run -> run.status() == RunStatus.FAILED)) {
      return results;
    }
    try {
      return attempt(reopening(runs, load -> runs.get(0).request()));
    } catch (Refusal takenOver) {
      return results;
    }
  }

  private List<RunResult> attempt(BiFunction<Load, AttemptStart, Run> open) {
    List<Guards> guards =
        unit.loads().stream()
            .map(load -> new GuardSettings(context).enforced(definitions, load))
            .toList();
    try (WorkFolder work = context.newWorkFolder();
        Cancellation.Registration alive = context.database().announce(work.id())) {
      List<Run> runs =
          context
              .database()
              .transaction(
                  handle ->
                      unit.loads().stream()
                          .map(load -> open.apply(load, startOf(work.id(), load)))
                          .toList());
      List<RunOutcome> outcomes =
          new LineageReporter(context, definitions.project())
              .around(unit.loads(), runs, () -> execute(runs, guards, work));
      Instant end = context.now();
      List<RunResult> results =
          IntStream.range(0, runs.size())
              .mapToObj(
                  i ->
                      new RunResult(
                          finish(unit.loads().get(i), runs.get(i), outcomes.get(i), end),
                          outcomes.get(i),
                          outcomes.get(i).cause().map(this::trace)))
              .toList();
      // What stopped a group is shown last, where it is read.
      results.stream()
          .sorted(Comparator.comparing(result -> result.run().needsAttention()))
          .forEach(listener::finished);
      return results;
    }
  }

  private List<RunOutcome> execute(List<Run> runs, List<Guards> guards, WorkFolder work) {
    Cancellation command = context.caller().cancellation();
    Cancellation attempt = new Cancellation();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try (Cancellation.Registration link =
            command.onCancel(() -> attempt.cancel(command.reason().orElseThrow()));
        Heartbeat heartbeat = new Heartbeat(context.database(), attempt)) {
      List<Attempt> attempts = new ArrayList<>();
      for (Run run : runs) {
        int i = attempts.size();
        attempts.add(
            new Attempt(
                run.start().id(),
                run.id(),
                unit.loads().get(i),
                run.request().parameters(),
                guards.get(i),
                attempt,
                heartbeat.follow(run, listener.started(run)),
                new DownstreamTables(context).dependOnDaysOf(unit.loads().get(i))));
      }
      unit.loads().stream()
          .flatMap(load -> load.settings().timeout().stream())
          .max(Comparator.naturalOrder())
          .ifPresent(limit -> stopAfter(limit, timer, attempt));
      List<RunOutcome> outcomes =
          task.perform(context.pipeline(definitions.project(), work), attempts);
      return isOfGroup() ? outcomes.stream().map(RunOutcome::inGroup).toList() : outcomes;
    } finally {
      timer.shutdownNow();
    }
  }

  // The unit does not tell, since a member is verified alone.
  private boolean isOfGroup() {
    Project project = definitions.project();
    return unit.group().isPresent()
        || project.findWithoutAsking(unit.loads().get(0).name()).stream()
            .anyMatch(load -> !project.groupsNaming(load).isEmpty());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Shutting the timer down ends it.
  private static void stopAfter(
      Duration limit, ScheduledExecutorService timer, Cancellation attempt) {
    String why =
        "The run took longer than its timeout of "
            + Durations.format(limit)
            + ". Raise timeout, or load in batches.";
    timer.scheduleWithFixedDelay(
        () -> attempt.cancel(why),
        limit.toMillis(),
        Cancellation.REPEAT_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  /** Records the outcome. A failure to do so is only a warning, as the table is unaffected. */
  private Run finish(Load load, Run started, RunOutcome outcome, Instant at) {
    Run run = started.ended(outcome, at);
    try {
      context
          .database()
          .transaction(
              handle -> {
                log().finish(run);
                new DownstreamTables(context).note(run, load, outcome.changedDays());
                new RequestStore(context.database(), context.now()).expireAfter(run);
                new TableSizes(context.database()).note(run, outcome.size());
                outcome
                    .verification()
                    .ifPresent(found -> new Verifications(context.database()).note(run, found));
                outcome
                    .drift()
                    .filter(any -> !run.request().parameters().isTest())
                    .ifPresent(report -> new DriftReports(context.database()).keep(run, report));
                return run;
              });
      new Samples(context.database()).keep(run, outcome.offenders());
      return new ScheduleHolds(context).withHold(run);
    } catch (RunFailure e) {
      return run.withWarning(e.getMessage());
    }
  }

  private String trace(Throwable cause) {
    return definitions.project().secrets().hide(Words.stackTrace(cause));
  }

  private RunLog log() {
    return new RunLog(context.database());
  }
}
