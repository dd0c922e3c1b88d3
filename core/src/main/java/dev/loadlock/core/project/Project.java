package dev.loadlock.core.project;

import dev.loadlock.core.settings.Problem;
import dev.loadlock.core.settings.Secrets;
import dev.loadlock.core.target.Target;
import dev.loadlock.core.text.Words;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A project file without problems. */
public record Project(
    Path folder,
    ZoneId zone,
    List<LoadDefinition> loads,
    List<TargetDefinition> targets,
    Optional<String> defaultTarget,
    Secrets secrets) {
  public Optional<LoadDefinition> find(String name) {
    return loads.stream().filter(load -> load.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The loads with these names, or of sources with these names; all of them for no names. */
  public List<LoadDefinition> select(List<String> names) {
    Set<LoadDefinition> chosen = new HashSet<>();
    List<String> unknown = new ArrayList<>();
    for (String name : names) {
      List<LoadDefinition> named =
          find(name)
              .map(List::of)
              .orElseGet(
                  () -> loads.stream().filter(load -> load.sourceName().equals(name)).toList());
      chosen.addAll(named);
      if (named.isEmpty()) {
        unknown.add(
            "There is no load or source named "
                + name
                + Words.nearest(name, loads.stream().map(LoadDefinition::name).toList())
                    .map(nearest -> "; the nearest is " + nearest)
                    .orElse("")
                + ".");
      }
    }
    if (!unknown.isEmpty()) {
      throw new Refusal(unknown);
    }
    return names.isEmpty() ? loads : loads.stream().filter(chosen::contains).toList();
  }

  /** As {@link #select}, for a command that reads sources or targets. */
  public List<Load> selectReady(List<String> names) {
    List<LoadDefinition> chosen = select(names);
    List<Problem> unset = chosen.stream().flatMap(load -> load.unsetVariables().stream()).toList();
    if (!unset.isEmpty()) {
      throw Refusal.of(unset);
    }
    return chosen.stream().map(definition -> definition.load().orElseThrow()).toList();
  }

  /** The named target, else the default one. */
  public Target target(Optional<String> name) {
    String choices = Words.oneOf(targets.stream().map(TargetDefinition::name).toList());
    TargetDefinition definition =
        name.or(() -> defaultTarget)
            .flatMap(chosen -> targets.stream().filter(t -> t.name().equals(chosen)).findFirst())
            .orElseThrow(() -> new Refusal("Name a target with --target: " + choices + "."));
    return definition.target().orElseThrow(() -> Refusal.of(definition.unsetVariables()));
  }
}
