package dev.loadlock.control.overview;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.control.context.Chosen;
import dev.loadlock.control.context.Definitions;
import dev.loadlock.control.context.KnownLoads;
import dev.loadlock.control.context.ServiceContext;
import dev.loadlock.control.guards.GuardSettings;
import dev.loadlock.control.guards.LoadGuards;
import dev.loadlock.control.runs.Behind;
import dev.loadlock.control.runs.BehindMarks;
import dev.loadlock.control.runs.LastVerification;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunIndex;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.Verifications;
import dev.loadlock.control.state.CopyDefinitions;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.pipeline.GroupAdvice;
import dev.loadlock.pipeline.LoadPlan;
import dev.loadlock.pipeline.Planner;
import dev.loadlock.pipeline.RepairAdvice;
import dev.loadlock.ports.targets.LockWait;
import dev.loadlock.ports.targets.QueryResults;
import dev.loadlock.project.Load;
import dev.loadlock.project.LoadDefinition;
import dev.loadlock.project.LoadGraph;
import dev.loadlock.project.Project;
import dev.loadlock.project.Selection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks at sources and targets without changing a table. */
public final class ReadService {
  private final ServiceContext context;

  /** What one load would do, after these others. */
  public record Planned(
      LoadPlan plan,
      LoadGuards guards,
      List<String> after,
      Optional<String> group,
      List<String> advice) {
    public List<String> warnings() {
      return Stream.concat(plan.warnings().stream(), advice.stream()).toList();
    }
  }

  /** The loads that could be planned, and why the others could not. */
  public record Plan(List<Planned> loads, List<RunFailure> failures) {}

  /**
   * A load at a glance.
   *
   * @param guards empty if an unset variable hides them
   * @param unresolved the run that waits for someone
   */
  public record Overview(
      LoadDefinition load,
      Subject subject,
      Optional<LoadGuards> guards,
      Optional<Run> lastRun,
      Optional<Run> unresolved,
      Optional<LastVerification> verification,
      Optional<Behind> behind) {}

  /** The loads that the caller may see, and why others may be missing. */
  public record Overviews(List<Overview> loads, List<String> problems) {}

  public ReadService(ServiceContext context) {
    this.context = context;
  }

  /** Reads no target, and does not wait long for a source to list its tables. */
  public Overviews loads() {
    KnownLoads.Known known = context.knownLoads();
    return new Overviews(
        overviews(
            context.project(),
            known.loads().stream().filter(this::isVisible).toList(),
            RunLog::latestOfEachLoad),
        context.identity().seesEverything() ? known.problems() : List.of());
  }

  /** Returns one load, or those of a source. */
  public List<Overview> loads(String name) {
    List<LoadDefinition> loads = require(Action.VIEW, name);
    return overviews(
        context.defining(name),
        loads,
        log -> log.latestOf(loads.stream().map(LoadDefinition::name).toList()));
  }

  /** Returns the loads that a name means, for a caller who may do this with each. */
  public List<LoadDefinition> require(Action action, String name) {
    return context.require(action, name);
  }

  private List<Overview> overviews(
      Definitions definitions, List<LoadDefinition> loads, Function<RunLog, List<Run>> latest) {
    GuardSettings guards = new GuardSettings(context);
    return context
        .database()
        .read(
            session -> {
              Function<String, Optional<LastVerification>> verifications =
                  new Verifications(context.database()).latest();
              Function<Load, Optional<Behind>> behind =
                  new BehindMarks(context.database()).lookup();
              Map<String, Run> lastRuns = new HashMap<>();
              latest.apply(new RunLog(context.database())).stream()
                  .filter(run -> context.identity().may(Action.VIEW, run.start().subject()))
                  .forEach(run -> lastRuns.put(run.request().name().toLowerCase(Locale.ROOT), run));
              Function<LoadDefinition, Optional<Run>> lastOf =
                  load -> Optional.ofNullable(lastRuns.get(load.name().toLowerCase(Locale.ROOT)));
              Function<Run, Optional<Run>> unresolved =
                  new RunIndex(context.database()).unresolved();
              return loads.stream()
                  .map(
                      load ->
                          new Overview(
                              load,
                              Subject.of(load),
                              Optional.of(load)
                                  .filter(LoadDefinition::guardsKnown)
                                  .map(visible -> guards.current(definitions, load)),
                              lastOf.apply(load),
                              lastOf.apply(load).flatMap(unresolved),
                              verifications.apply(load.name()),
                              load.load().flatMap(behind)))
                  .toList();
            });
  }

  private boolean isVisible(LoadDefinition load) {
    return context.identity().may(Action.VIEW, Subject.of(load));
  }

  /** For no names, plans every load that the caller may see. */
  public Plan plan(List<String> names) {
    Definitions definitions = context.project();
    Project project = definitions.project();
    List<Planned> planned = new ArrayList<>();
    List<String> meant = names;
    if (names.isEmpty() && !context.identity().seesEverything()) {
      meant = loads().loads().stream().map(visible -> visible.load().name()).toList();
      if (meant.isEmpty()) {
        return new Plan(List.of(), List.of());
      }
    }
    Selection selected = context.select(definitions, meant);
    Chosen chosen = context.withGroups(definitions, meant, selected);
    Selection selection = chosen.all();
    Set<String> named =
        selection.loads().stream()
            .filter(load -> context.identity().may(Action.VIEW, Subject.of(load)))
            .map(LoadDefinition::name)
            .filter(chosen.named()::contains)
            .collect(toSet());
    selected.loads().forEach(load -> context.identity().require(Action.VIEW, Subject.of(load)));
    List<RunFailure> failures = new ArrayList<>(selection.failures());
    LoadGraph graph = new LoadGraph(project, selection);
    Cancellation cancellation = context.caller().cancellation();
    Map<String, String> groups = new HashMap<>();
    graph
        .units()
        .forEach(
            unit ->
                unit.group()
                    .ifPresent(
                        group -> unit.loads().forEach(load -> groups.put(load.name(), group))));
    for (Load load :
        graph.units().stream()
            .flatMap(unit -> unit.loads().stream())
            .filter(member -> named.contains(member.name()))
            .toList()) {
      Optional<String> group = Optional.ofNullable(groups.get(load.name()));
      cancellation.check();
      try (WorkFolder work = context.newWorkFolder()) {
        Planner planner = new Planner(context.pipeline(project, work));
        List<TableName> missing = graph.missingInputsOf(load, cancellation);
        LoadPlan plan =
            missing.isEmpty()
                ? planner.plan(
                    load,
                    table -> isStillToBeLoaded(project, load, table),
                    cancellation,
                    Progress.NONE)
                : planner.planWithout(missing, load, cancellation);
        planned.add(
            new Planned(
                plan,
                new GuardSettings(context).current(definitions, load),
                graph.upstreamOf(load).stream().map(Load::name).toList(),
                group,
                group.isPresent() ? List.of() : GroupAdvice.on(plan, cancellation)));
      } catch (RunFailure e) {
        RunFailure advised =
            group.isPresent() ? new RunFailure(e.kind(), RepairAdvice.inGroup(e.problem()), e) : e;
        failures.add(advised.after(load.name() + ": ").hiding(project.secrets()::hide));
      }
    }
    return new Plan(planned, failures);
  }

  /** Whether a table that a check of {@code load} names is missing, and another load makes it. */
  private boolean isStillToBeLoaded(Project project, Load load, TableName table) {
    Cancellation cancellation = context.caller().cancellation();
    return project.select(List.of(), cancellation).loads().stream()
        .flatMap(definition -> definition.load().stream())
        .filter(
            other ->
                other.sharesTargetWith(load)
                    && other.table().toString().equalsIgnoreCase(table.toString()))
        .anyMatch(
            other -> !other.target().describe(other.table(), load.lockWait(cancellation)).exists());
  }

  /** Queries a target of the project; without a project, the one that the last copy loaded. */
  public void query(
      String sql, Optional<String> target, Duration lockTimeout, QueryResults results) {
    // A query can read any table, and the held rows too.
    context.identity().requireAdmin();
    Project project =
        context
            .projectIfAny()
            .or(() -> new CopyDefinitions(context.database()).latest().map(context::copy))
            .orElseGet(context::project)
            .project();
    try {
      project
          .target(target)
          .query(sql, new LockWait(lockTimeout, context.caller().cancellation()), results);
    } catch (RunFailure e) {
      throw e.hiding(project.secrets()::hide);
    }
  }

  /** Tells nothing of the project, so anyone may ask. */
  public boolean isRunLogUsable() {
    try {
      return context
          .database()
          .read(session -> session.select("select version from format").one(row -> true));
    } catch (RunFailure e) {
      return false;
    }
  }
}
