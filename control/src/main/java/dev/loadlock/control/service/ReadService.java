package dev.loadlock.control.service;

import dev.loadlock.control.state.Copies;
import dev.loadlock.control.state.WorkFolder;
import dev.loadlock.core.pipeline.LoadPlan;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.Selection;
import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.QueryResults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Looks at sources and targets without changing a table. */
public final class ReadService {
  private final Workspace workspace;

  /** What one load would do. */
  public record Planned(LoadPlan plan, LoadGuards guards) {}

  /** The loads that could be planned, and why the others could not. */
  public record Plan(List<Planned> loads, List<RunFailure> failures) {}

  ReadService(Workspace workspace) {
    this.workspace = workspace;
  }

  public Plan plan(List<String> names) {
    Definitions definitions = workspace.project();
    Project project = definitions.project();
    List<Planned> planned = new ArrayList<>();
    Selection selection = project.select(names, workspace.caller().cancellation());
    List<RunFailure> failures = new ArrayList<>(selection.failures());
    for (Load load : selection.ready()) {
      workspace.caller().cancellation().check();
      try (WorkFolder work = workspace.newWorkFolder()) {
        LoadPlan plan =
            workspace
                .pipeline(project, work)
                .plan(load, workspace.caller().cancellation(), Progress.NONE);
        planned.add(
            new Planned(
                plan, workspace.guards().current(definitions, load.name(), load.settings())));
      } catch (RunFailure e) {
        failures.add(
            new RunFailure(
                e.kind(), project.secrets().hide(load.name() + ": " + e.getMessage()), null));
      }
    }
    return new Plan(planned, failures);
  }

  /** Queries a target of the project; without a project, the one that the last copy loaded. */
  public void query(
      String sql, Optional<String> target, Duration lockTimeout, QueryResults results) {
    Project project =
        workspace
            .projectIfAny()
            .or(() -> new Copies(workspace.database()).latest().map(workspace::copy))
            .orElseGet(workspace::project)
            .project();
    try {
      project
          .target(target)
          .query(sql, new Patience(lockTimeout, workspace.caller().cancellation()), results);
    } catch (RunFailure e) {
      throw new RunFailure(e.kind(), project.secrets().hide(e.getMessage()), null);
    }
  }
}
