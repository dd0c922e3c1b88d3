package dev.loadlock.control.loads;

import dev.loadlock.control.adhoc.JavaTable;
import dev.loadlock.control.context.Chosen;
import dev.loadlock.control.context.Definitions;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.execution.Execution;
import dev.loadlock.control.execution.FailedListings;
import dev.loadlock.control.execution.LoadFlags;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.execution.RunAdmission;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.runs.Dispositions;
import dev.loadlock.control.runs.LiveAttempts;
import dev.loadlock.control.runs.LoadTotals;
import dev.loadlock.control.runs.PatternTables;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunProgress;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.state.CopyDefinitions;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.control.workflows.ScheduleHolds;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Part;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RepairAdvice;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.pipeline.VerifyingRun;
import dev.loadlock.ports.source.Source;
import dev.loadlock.project.Load;
import dev.loadlock.project.LoadDefinition;
import dev.loadlock.project.LoadGraph;
import dev.loadlock.project.NotFound;
import dev.loadlock.project.Project;
import dev.loadlock.project.Refusal;
import dev.loadlock.project.RunUnit;
import dev.loadlock.project.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Starts, repeats and looks up runs. A request that cannot be met is a {@link Refusal}. */
public final class RunService {

  private final ServiceContext context;
  private final RunLog log;

  public RunService(ServiceContext context) {
    this.context = context;
    log = new RunLog(context.database());
  }

  /** Runs loads of the project. One failure does not stop the others. */
  public LoadResults load(LoadRequest request, RunListener listener) {
    if (request.parameters().overrules() && request.names().isEmpty()) {
      String option = request.parameters().overrulingOption();
      throw LoadFlags.wrong(
          Part.option(option),
          " needs the names of the loads that it is meant for: ",
          NextCommand.Action.LOAD.of("NAME").with(option));
    }
    Definitions project = context.project();
    request.names().forEach(name -> refuseJavaTable(project, name));
    Selection named = context.select(project, request.names());
    Chosen chosen =
        request.parameters().task() == RunParameters.Task.LOAD
            ? context.withGroups(project, request.names(), named)
            : Chosen.alone(verifiable(named, request, listener));
    Selection selection = chosen.all();
    if (request.parameters().task() == RunParameters.Task.REPAIR) {
      selection.loads().forEach(load -> refuseRepairInGroup(project.project(), load));
    }
    new FailedListings(context, listener).record(selection, request);
    if (selection.loads().isEmpty() && !selection.failures().isEmpty()) {
      return new LoadResults(List.of(), selection.failures());
    }
    new RunAdmission(context).admit(chosen, request.parameters());
    return new LoadResults(
        Execution.of(context, project, listener, runs -> runs.run(chosen, request)),
        selection.failures());
  }

  /** Drops the loads that cannot be compared, and refuses one that was named itself. */
  private Selection verifiable(Selection named, LoadRequest request, RunListener listener) {
    Selection comparable =
        named.only(
            definition -> {
              Optional<String> obstacle =
                  definition
                      .load()
                      .flatMap(VerifyingRun::obstacle)
                      .map(why -> definition.name() + " cannot be verified: " + why + ".");
              boolean isLake = definition.settings().write().feed().isEmpty();
              if (obstacle.isPresent()
                  && request.names().stream().anyMatch(definition.name()::equalsIgnoreCase)) {
                context
                    .identity()
                    .require(Action.toRun(request.parameters()), Subject.of(definition));
                throw new Refusal(obstacle.get());
              }
              obstacle.filter(any -> isLake).ifPresent(listener::warn);
              return isLake && obstacle.isEmpty();
            });
    if (comparable.loads().isEmpty() && comparable.failures().isEmpty()) {
      throw new Refusal("There is no lake table to verify. Name one, or a source that has some.");
    }
    return comparable;
  }

  /** Runs the one load that {@code settings} defines, in the form of a project file. */
  public LoadResults copy(String settings, LoadRequest request, RunListener listener) {
    context.identity().requireAdmin();
    return runAdHoc(context.copy(settings), request, listener);
  }

  /** Runs a {@link JavaTable} with the rows of its program. The request names it. */
  public LoadResults runJavaTable(
      String settings, Source rows, LoadRequest request, RunListener listener) {
    context.identity().requireAdmin();
    String name = request.names().get(0);
    if (JavaTable.needsProject(settings)
        && context.project().project().findWithoutAsking(name).isPresent()) {
      throw new Refusal(
          "The name " + name + " belongs to a load of the project. Give the table another.");
    }
    return runAdHoc(context.javaTable(settings, rows), request, listener);
  }

  private LoadResults runAdHoc(Definitions adHoc, LoadRequest request, RunListener listener) {
    Chosen selection = context.withGroups(adHoc, request.names(), select(adHoc, request.names()));
    List<Load> loads = new RunAdmission(context).admit(selection, request.parameters());
    CopyDefinitions known = new CopyDefinitions(context.database());
    loads.forEach(load -> known.remember(load.name(), adHoc.copy().orElseThrow()));
    return new LoadResults(
        Execution.of(context, adHoc, listener, runs -> runs.run(selection, request)), List.of());
  }

  /** Makes another attempt of a failed run, under today's settings. */
  public RunResult restart(long id, RunListener listener) {
    Run failed = restartable(id);
    List<Run> earlier = membersOf(failed, Action.EXECUTE);
    if (!failed.request().readsSource()) {
      throw new Refusal(
          Problem.Code.REFUSED,
          "Run " + id + " is not a load, so it is not restarted. ",
          instead(failed.request()));
    }
    Definitions definitions = context.defining(failed);
    earlier.forEach(
        run ->
            context
                .identity()
                .require(Action.toRun(run.request().parameters()), run.start().subject()));
    RunUnit unit =
        unitOf(definitions, failed, failed.request().parameters(), Set.of(failed.request().name()));
    return RunResult.of(
        failed.request().name(),
        Execution.of(
            context,
            definitions,
            listener,
            runs ->
                runs.runner(unit)
                    .restart(
                        earlier,
                        load ->
                            new RunRequest(
                                load.name(),
                                definitions.copy(),
                                failed.request().parameters().forCompanion().pinnedFor(load),
                                failed.request().trigger(),
                                Optional.empty(),
                                failed.request().slot()))));
  }

  /**
   * Returns a run's load with the group that it has today, for a caller who may run those {@code
   * named} in this way.
   */
  private RunUnit unitOf(
      Definitions definitions, Run run, RunParameters parameters, Set<String> named) {
    List<String> names = List.of(run.request().name());
    Selection own = select(definitions, names);
    boolean loads = parameters.task() == RunParameters.Task.LOAD;
    Selection all = loads ? context.withGroups(definitions, names, own).all().whole() : own;
    List<Load> ready = new RunAdmission(context).admit(new Chosen(all, named), parameters);
    own.ready().forEach(load -> refuseOtherTarget(run, load));
    return loads
        ? new LoadGraph(definitions.project(), all).units().get(0)
        : RunUnit.of(ready.get(0));
  }

  /** A run stays with its database, unless that was a mistake: no run has ever reached it. */
  private void refuseOtherTarget(Run run, Load load) {
    if (!run.targetKey().isEmpty()
        && !run.targetKey().equals(load.schema().key())
        && (log.hasReachedTarget(run)
            || !run.start().environment().equals(context.environment()))) {
      throw new Refusal(
          Problem.Code.REFUSED,
          run.mismatchWith(load),
          NextCommand.Action.LOAD.of(load.name()).as("To load it there"));
    }
  }

  private static void refuseRepairInGroup(Project project, LoadDefinition load) {
    project
        .groupOf(load)
        .ifPresent(
            group -> {
              throw new Refusal(
                  Problem.Code.REFUSED,
                  load.name()
                      + " publishes only with the group "
                      + group.name()
                      + ", and a repair would publish it alone.",
                  RepairAdvice.reloadWithGroup(load.name()));
            });
  }

  /**
   * Returns a run and the others of its group's attempt, for a caller who may do this with all of
   * them.
   */
  public List<Run> membersOf(Run run, Action action) {
    List<Run> members = log.groupOf(run);
    members.forEach(member -> context.identity().require(action, member.start().subject()));
    return members;
  }

  /** Returns those of a run's group that the caller may see, or none if it has no group. */
  public List<Run> group(Run run) {
    return run.start().group().isEmpty()
        ? List.of()
        : log.groupOf(run).stream()
            .filter(member -> context.identity().may(Action.VIEW, member.start().subject()))
            .toList();
  }

  /** Returns the run itself, or the member of its group that stopped it. */
  private Run causeOf(Run run, Action action) {
    return membersOf(run, action).stream()
        .filter(member -> run.wasStoppedByItsGroup() && member.status() == RunStatus.FAILED)
        .findFirst()
        .orElse(run);
  }

  private static Problem instead(RunRequest request) {
    long about = request.rerunOf().orElse(0L);
    return switch (request.trigger()) {
      case RunRequest.APPROVAL ->
          Problem.of(
              Problem.Code.REFUSED,
              "It approves run " + about + ".",
              NextCommand.Action.INSPECT.of(about).as("To approve those rows again"),
              NextCommand.Action.RESTART.of(about).as("To read the source again"));
      case RunRequest.UNDO ->
          Problem.of(
              Problem.Code.REFUSED, "Give its command again: ", NextCommand.Action.UNDO.of(about));
      default ->
          Problem.of(
              Problem.Code.REFUSED,
              "Give its command again: ",
              NextCommand.Action.PURGE.of("").with("help"));
    };
  }

  /**
   * "Run once without guards": a new run, with the parameters of one that a guard or drift stopped.
   * Without a {@code mode}, it overrules no more than it must.
   */
  public RunResult rerun(
      long id, Optional<Gate.Mode> mode, Optional<String> reason, RunListener listener) {
    Run blocked = blocked(id);
    Definitions definitions = context.defining(blocked);
    Map<String, Run> earlier = new HashMap<>();
    membersOf(blocked, Action.OVERRULE).forEach(run -> earlier.put(run.request().name(), run));
    RunParameters asked = blocked.request().parameters();
    RunUnit unit =
        unitOf(
            definitions,
            blocked,
            asked.withMode(mode.orElse(blocked.overruling()), reason),
            Set.of(blocked.request().name()));
    // Only the members that were stopped are overruled.
    Function<Load, RunRequest> requests =
        load -> {
          Optional<Run> own = Optional.ofNullable(earlier.get(load.name()));
          RunParameters parameters =
              own.map(run -> run.request().parameters())
                  .orElse(asked.forCompanion().pinnedFor(load));
          Gate.Mode overruling =
              own.filter(Run::failedByGuard)
                  .map(
                      run ->
                          run.id() == blocked.id()
                              ? mode.orElse(run.overruling())
                              : run.overruling())
                  .orElse(Gate.Mode.ENFORCE);
          return new RunRequest(
              load.name(),
              definitions.copy(),
              parameters.withMode(overruling, reason),
              RunRequest.MANUAL,
              own.map(Run::id));
        };
    return RunResult.of(
        blocked.request().name(),
        Execution.of(context, definitions, listener, runs -> runs.runner(unit).start(requests)));
  }

  /** Notes on a failed run that someone has dealt with it. It stays failed. */
  public Run dismiss(long id, String reason) {
    Run failed = failed(id, "dismissed");
    if (failed.isDismissed()) {
      throw new Refusal("Run " + id + " has already been dismissed.");
    }
    for (Run member : membersOf(failed, Action.EXECUTE)) {
      new Dispositions(context.database()).dismiss(member, context.caller().actor(), reason);
      new PatternTables(context.database()).forgetIfDropped(member.request().name());
    }
    return find(id, Action.EXECUTE);
  }

  /** Asks a run to stop and roll back, in whichever process it goes on. Returns without waiting. */
  public Run stop(long id) {
    Run run = find(id, Action.EXECUTE);
    membersOf(run, Action.EXECUTE);
    if (!new LiveAttempts(context.database()).askToStop(run, context.caller().actor())) {
      throw new Refusal("Run " + id + " is not running, so there is nothing to stop.");
    }
    return run;
  }

  /** Returns how far a run has come, in whichever process it goes on. Empty once it has ended. */
  public Optional<RunProgress> progress(long id) {
    return new LiveAttempts(context.database()).progress(find(id, Action.VIEW));
  }

  /** Returns a run's latest attempt. */
  public Run show(long id) {
    return new ScheduleHolds(context).withHold(find(id, Action.VIEW));
  }

  /** Returns the newest runs first: of one load or source, or of all that the caller may see. */
  public List<Run> list(Optional<String> name, int limit) {
    return list(name, Long.MAX_VALUE, limit);
  }

  /** Lists as {@link #list(Optional, int)} does, among the ids below {@code before}. */
  public List<Run> list(Optional<String> name, long before, int limit) {
    return new RunLists(context).newest(name, before, limit);
  }

  /** Returns the runs that are running, or whose outcome is unknown. */
  public List<Run> open() {
    return new RunLists(context).open();
  }

  public List<LoadTotals> totals() {
    return new RunLists(context).totals();
  }

  /** Returns a run's attempts, oldest first. */
  public List<Run> attempts(long id) {
    Run latest = show(id);
    return log.attempts(id).stream()
        .map(run -> run.attempt() == latest.attempt() ? run.with(latest.hold()) : run)
        .toList();
  }

  /** Returns a run's latest attempt, for a caller who may do this with it. */
  public Run find(long id, Action action) {
    Run run =
        log.find(id)
            .orElseThrow(
                () ->
                    new NotFound(
                        "There is no run " + id + ". See: ", NextCommand.Action.LIST_RUNS.of("")));
    context.identity().require(action, run.start().subject());
    return run;
  }

  /** Returns a run that a guard stopped, for a caller who may overrule that. */
  public Run blocked(long id) {
    Run blocked = causeOf(find(id, Action.OVERRULE), Action.OVERRULE);
    refuseJavaTable(
        blocked,
        !blocked.failedByGuard()
            ? ""
            : blocked.overruling() == Gate.Mode.SKIP_GUARDS
                ? ", with RunOptions.skipGuards"
                : ", with RunOptions.acceptDrift");
    if (!blocked.failedByGuard()) {
      throw new Refusal(
          Problem.Code.REFUSED,
          "Run " + id + " was not stopped by a guard or by drift, so there is nothing to overrule.",
          blocked.status() == RunStatus.FAILED
              ? Problem.of(
                  Problem.Code.REFUSED,
                  " Fix what failed it, then: ",
                  NextCommand.Action.RESTART.of(id))
              : "");
    }
    return blocked;
  }

  public Run restartable(long id) {
    Run failed = failed(id, "restarted");
    refuseJavaTable(failed, "");
    if (failed.request().isOfListing()) {
      throw new Refusal(
          "Run "
              + id
              + " could not list its source's tables, so it has no load to restart. Load that source again.");
    }
    return failed;
  }

  private void refuseJavaTable(Definitions project, String name) {
    Project own = project.project();
    if (context.identity().seesEverything()
        && new CopyDefinitions(context.database()).find(name).filter(JavaTable::is).isPresent()
        && own.sources().stream().noneMatch(source -> source.name().equals(name))
        && own.warehouse().stream().noneMatch(table -> table.name().equals(name))
        && own.findWithoutAsking(name).isEmpty()) {
      throw new NotFound(
          name + " is a table of a Java program, and only that program can load it.");
    }
  }

  private static void refuseJavaTable(Run run, String how) {
    if (run.request().isOfJavaTable() && run.request().readsSource()) {
      throw new Refusal(
          Problem.Code.REFUSED,
          "Run %d read its rows from a Java program, so no command can read them again. Run the table from that program%s."
              .formatted(run.id(), how),
          run.awaitsReview() ? run.approval().as("To publish the rows that it held") : "");
    }
  }

  private Run failed(long id, String action) {
    Run run = causeOf(find(id, Action.EXECUTE), Action.EXECUTE);
    if (run.status() != RunStatus.FAILED) {
      throw new Refusal(
          "Run %d has the status %s, and only a failed run can be %s."
              .formatted(id, Words.keyword(run.status()), action));
    }
    return run;
  }

  private Selection select(Definitions definitions, List<String> names) {
    return context.select(definitions, names).whole();
  }

  /** Returns whether the caller may do this with a run, and with every other of its group. */
  public boolean mayDoWithGroup(Action action, Run run) {
    return log.groupOf(run).stream()
        .allMatch(member -> context.identity().may(action, member.start().subject()));
  }
}
