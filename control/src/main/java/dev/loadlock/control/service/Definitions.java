package dev.loadlock.control.service;

import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.ProjectFiles;
import dev.loadlock.core.project.ProjectReader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Where some loads are defined: in the project file, or by one {@code copy} command.
 *
 * @param copy that command's settings, as a project file would give them
 */
record Definitions(Project project, Optional<String> copy) {
  static Definitions ofCopy(Path folder, String settings, Caller caller) {
    ProjectFiles files = new ProjectFiles(folder, Map.of("", settings));
    return new Definitions(
        ProjectReader.read(files, caller.connectors(), caller.environment()),
        Optional.of(settings));
  }

  /** A load's name in the guard store. A copy never shares a project load's guards. */
  String guardKey(String load) {
    return (copy.isPresent() ? "copy:" : "load:") + load.toLowerCase(Locale.ROOT);
  }
}
