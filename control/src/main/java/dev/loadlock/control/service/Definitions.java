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
 * @param copy that command's settings, as a project file would give them. Their first line is a
 *     comment that identifies the table and its database
 */
record Definitions(Project project, Optional<String> copy) {
  static Definitions ofCopy(Path folder, String settings, Caller caller) {
    ProjectFiles files = new ProjectFiles(folder, Map.of("", settings));
    return new Definitions(
        ProjectReader.read(files, caller.connectors(), caller.environment()),
        Optional.of(settings));
  }

  /**
   * A load's name in the guard store. A copy shares its guards only with copies to the same table.
   */
  String guardKey(String load) {
    return copy.flatMap(settings -> settings.lines().findFirst())
        .map("copy:"::concat)
        .orElse("load:" + load.toLowerCase(Locale.ROOT));
  }
}
