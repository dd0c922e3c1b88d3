package dev.loadlock.core.project;

import dev.loadlock.core.source.DatabaseKind;
import dev.loadlock.core.source.SourceKind;
import dev.loadlock.core.target.TargetKind;
import java.util.List;

/** The kinds of source and target that a program offers. The first target kind is the default. */
public record Connectors(
    List<SourceKind> sources, List<DatabaseKind> databases, List<TargetKind> targets) {
  public Connectors(List<SourceKind> sources, List<TargetKind> targets) {
    this(sources, List.of(), targets);
  }
}
