package dev.loadlock.control.service;

import dev.loadlock.control.runs.LoggedLoads;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.project.LoadDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Lists the runs that the caller may see. */
record RunLists(Workspace workspace) {
  List<Run> newest(Optional<String> name, int limit) {
    if (name.isEmpty()) {
      return workspace.identity().seesEverything()
          ? log().newest(List.of(), limit)
          : of(new LoggedLoads(workspace.database()).names(this::isVisible), limit);
    }
    List<Run> runs = log().newest(List.of(name.get()), limit);
    if (!runs.isEmpty()) {
      return visible(runs, run -> run.start().subject());
    }
    List<LoadDefinition> loads =
        workspace.select(workspace.defining(name.get()), List.of(name.get())).whole().loads();
    return of(visible(loads, Subject::of).stream().map(LoadDefinition::name).toList(), limit);
  }

  private List<Run> of(List<String> names, int limit) {
    return names.isEmpty()
        ? List.of()
        : log().newest(names, limit).stream()
            .filter(run -> isVisible(run.start().subject()))
            .toList();
  }

  /** Refuses a caller who may see none of what they have named. */
  private <T> List<T> visible(List<T> named, Function<T, Subject> subject) {
    List<T> visible = named.stream().filter(one -> isVisible(subject.apply(one))).toList();
    if (visible.isEmpty()) {
      named.forEach(one -> workspace.identity().require(Action.VIEW, subject.apply(one)));
    }
    return visible;
  }

  private boolean isVisible(Subject subject) {
    return workspace.identity().may(Action.VIEW, subject);
  }

  private RunLog log() {
    return new RunLog(workspace.database());
  }
}
