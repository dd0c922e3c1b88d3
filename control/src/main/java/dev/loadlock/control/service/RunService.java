package dev.loadlock.control.service;

import dev.loadlock.control.adhoc.JavaTable;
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
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.pipeline.VerifyingRun;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Part;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.NotFound;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.project.Selection;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Optional;

/** Starts, repeats and looks up runs. A request that cannot be met is a {@link Refusal}. */
public final class RunService {
  static final String MANUAL = "manual";

  private final Workspace workspace;
  private final RunLog log;

  RunService(Workspace workspace) {
    this.workspace = workspace;
    log = new RunLog(workspace.database());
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
    Definitions project = workspace.project();
    request.names().forEach(name -> refuseJavaTable(project, name));
    Selection named = workspace.select(project, request.names());
    Selection selection =
        request.parameters().task() == RunParameters.Task.LOAD
            ? named
            : verifiable(named, request, listener);
    new FailedListings(workspace, listener).record(selection, request);
    if (selection.loads().isEmpty() && !selection.failures().isEmpty()) {
      return new LoadResults(List.of(), selection.failures());
    }
    List<Load> loads = admit(selection, request.parameters());
    List<RunResult> results =
        new LoadSequence(workspace, project, selection, request, listener).run();
    return new LoadResults(
        new SlotRelease(workspace, project, listener).after(loads, results), selection.failures());
  }

  /** A load that cannot be compared is refused if it is named, and else passed over. */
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
                workspace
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
    workspace.identity().requireAdmin();
    return runAdHoc(workspace.copy(settings), request, listener);
  }

  /** Runs a {@link JavaTable} with the rows of its program. The request names it. */
  public LoadResults runJavaTable(
      String settings, Source rows, LoadRequest request, RunListener listener) {
    workspace.identity().requireAdmin();
    String name = request.names().get(0);
    if (JavaTable.needsProject(settings)
        && workspace.project().project().findWithoutAsking(name).isPresent()) {
      throw new Refusal(
          "The name " + name + " belongs to a load of the project. Give the table another.");
    }
    return runAdHoc(workspace.javaTable(settings, rows), request, listener);
  }

  private LoadResults runAdHoc(Definitions adHoc, LoadRequest request, RunListener listener) {
    Selection selection = select(adHoc, request.names());
    List<Load> loads = admit(selection, request.parameters());
    new CopyDefinitions(workspace.database())
        .remember(loads.get(0).name(), adHoc.copy().orElseThrow());
    return new LoadResults(
        new LoadSequence(workspace, adHoc, selection, request, listener).run(), List.of());
  }

  /** Makes another attempt of a failed run, under today's settings. */
  public RunResult restart(long id, RunListener listener) {
    Run failed = restartable(id);
    if (!failed.request().readsSource()) {
      throw new Refusal(
          Problem.Code.REFUSED,
          "Run " + id + " is not a load, so it is not restarted. ",
          instead(failed.request()));
    }
    Definitions definitions = workspace.defining(failed);
    Load load =
        admit(select(definitions, List.of(failed.request().name())), failed.request().parameters())
            .get(0);
    RunResult result =
        new Runner(workspace, definitions, load, listener)
            .restart(failed)
            .orElseThrow(
                () -> new Refusal("Run " + id + " has just been restarted by someone else."));
    return new SlotRelease(workspace, definitions, listener).after(load, result);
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
    Definitions definitions = workspace.defining(blocked);
    RunParameters parameters =
        blocked.request().parameters().withMode(mode.orElse(blocked.overruling()), reason);
    Load load = admit(select(definitions, List.of(blocked.request().name())), parameters).get(0);
    RunResult result =
        new Runner(workspace, definitions, load, listener)
            .start(
                new RunRequest(
                    load.name(), definitions.copy(), parameters, MANUAL, Optional.of(id)));
    return new SlotRelease(workspace, definitions, listener).after(load, result);
  }

  /** Notes on a failed run that someone has dealt with it. It stays failed. */
  public Run dismiss(long id, String reason) {
    Run failed = failed(id, "dismissed");
    if (failed.isDismissed()) {
      throw new Refusal("Run " + id + " has already been dismissed.");
    }
    new Dispositions(workspace.database()).dismiss(failed, workspace.caller().actor(), reason);
    new PatternTables(workspace.database()).forgetIfDropped(failed.request().name());
    return find(id, Action.EXECUTE);
  }

  /** Asks a run to stop and roll back, in whichever process it goes on. Returns without waiting. */
  public Run stop(long id) {
    Run run = find(id, Action.EXECUTE);
    if (!new LiveAttempts(workspace.database()).askToStop(run, workspace.caller().actor())) {
      throw new Refusal("Run " + id + " is not running, so there is nothing to stop.");
    }
    return run;
  }

  /** How far a run has come, in whichever process it goes on. Empty once it has ended. */
  public Optional<RunProgress> progress(long id) {
    return new LiveAttempts(workspace.database()).progress(find(id, Action.VIEW));
  }

  /** A run's latest attempt. */
  public Run show(long id) {
    return workspace.workflows().withHold(find(id, Action.VIEW));
  }

  /** The newest runs first: of one load or source, or of all that the caller may see. */
  public List<Run> list(Optional<String> name, int limit) {
    return list(name, Long.MAX_VALUE, limit);
  }

  /** As {@link #list(Optional, int)}, among the runs whose id is below {@code before}. */
  public List<Run> list(Optional<String> name, long before, int limit) {
    return new RunLists(workspace).newest(name, before, limit);
  }

  /** Those that are running, or whose outcome is unknown. */
  public List<Run> open() {
    return new RunLists(workspace).open();
  }

  public List<LoadTotals> totals() {
    return new RunLists(workspace).totals();
  }

  /** A run's attempts, oldest first. */
  public List<Run> attempts(long id) {
    Run latest = show(id);
    return log.attempts(id).stream()
        .map(run -> run.attempt() == latest.attempt() ? run.with(latest.hold()) : run)
        .toList();
  }

  /** A run's latest attempt, for a caller who may do this with it. */
  public Run find(long id, Action action) {
    Run run =
        log.find(id)
            .orElseThrow(
                () ->
                    new NotFound(
                        "There is no run " + id + ". See: ", NextCommand.Action.LIST_RUNS.of("")));
    workspace.identity().require(action, run.start().subject());
    return run;
  }

  /** A run that a guard stopped, for a caller who may overrule that. */
  Run blocked(long id) {
    Run blocked = find(id, Action.OVERRULE);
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

  Run restartable(long id) {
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
    if (workspace.identity().seesEverything()
        && new CopyDefinitions(workspace.database()).find(name).filter(JavaTable::is).isPresent()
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
    Run run = find(id, Action.EXECUTE);
    if (run.status() != RunStatus.FAILED) {
      throw new Refusal(
          "Run %d has the status %s, and only a failed run can be %s."
              .formatted(id, Words.keyword(run.status()), action));
    }
    return run;
  }

  private Selection select(Definitions definitions, List<String> names) {
    return workspace.select(definitions, names).whole();
  }

  List<Load> admit(Selection selection, RunParameters parameters) {
    selection
        .loads()
        .forEach(load -> workspace.identity().require(Action.toRun(parameters), Subject.of(load)));
    List<Load> loads = selection.ready();
    if (loads.isEmpty()) {
      throw new Refusal(
          "There is nothing to load. Add a [sources.NAME] table to the project, exclude fewer tables, or remove enabled = false from a transformation.");
    }
    if (parameters.fullRefresh() && parameters.hasCursorBounds()) {
      throw LoadFlags.wrong(
          Part.option("full_refresh"),
          " replaces the whole table, so it cannot go with ",
          Part.option("start_cursor"),
          " or ",
          Part.option("end_cursor"),
          ".");
    }
    List<Problem> unguarded =
        loads.stream()
            .filter(
                load -> parameters.skipsGuards() && !parameters.isGuarded(load.settings().write()))
            .map(
                load ->
                    Problem.of(
                        Problem.Code.BAD_OPTIONS,
                        Part.option("skip_guards"),
                        " does not apply to "
                            + load.name()
                            + ": "
                            + load.settings().write().describe()
                            + " has no guards. To get past drift, use ",
                        Part.option("accept_drift"),
                        "."))
            .toList();
    if (!unguarded.isEmpty()) {
      throw new Refusal(unguarded);
    }
    return loads;
  }
}
