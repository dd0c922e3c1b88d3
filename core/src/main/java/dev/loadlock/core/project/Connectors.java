package dev.loadlock.core.project;

import dev.loadlock.core.source.ProgramKind;
import dev.loadlock.core.source.SourceKind;
import dev.loadlock.core.targets.TargetKind;
import java.util.List;
import java.util.function.Predicate;

/**
 * The kinds of source and target that a program offers. The first target kind is the default.
 *
 * @param schedules tells the schedules that it can run
 */
public record Connectors(
    List<SourceKind> sources,
    List<DatabaseKind> databases,
    List<ProgramKind> programs,
    List<TargetKind> targets,
    Predicate<String> schedules) {
  /** For a program that runs no workflows. */
  public Connectors(
      List<SourceKind> sources, List<DatabaseKind> databases, List<TargetKind> targets) {
    this(sources, databases, List.of(), targets, schedule -> false);
  }

  public Connectors(List<SourceKind> sources, List<TargetKind> targets) {
    this(sources, List.of(), targets);
  }
}
