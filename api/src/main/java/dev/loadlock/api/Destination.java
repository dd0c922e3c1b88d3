package dev.loadlock.api;

import dev.loadlock.control.adhoc.CopyDatabase;
import dev.loadlock.control.adhoc.JavaTable;
import dev.loadlock.control.service.Caller;
import dev.loadlock.control.service.Workspace;
import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.source.SourceTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Where tables go, and where their runs are logged. */
sealed interface Destination {
  /** What a command needs after {@code -c} to find the run log. */
  Path location();

  Workspace open(Caller caller);

  /** The name of a table's load. */
  String nameOf(Table table);

  /** A table's settings, as they are stored with its runs. */
  String define(Table table, Map<String, String> environment);

  /** A project's targets. */
  record Project(Path location) implements Destination {
    @Override
    public Workspace open(Caller caller) {
      return Workspace.open(location, caller);
    }

    @Override
    public String nameOf(Table table) {
      if (table.name().contains(".")) {
        throw new RefusedException(
            "In a project, the schema is the target's loader_schema. Name the table without one.");
      }
      return table.name();
    }

    @Override
    public String define(Table table, Map<String, String> environment) {
      return JavaTable.inProject(nameOf(table), table.settings());
    }
  }

  /** One database, by a URL that may hold a password, and so is no record's component. */
  final class Database implements Destination {
    private final String url;
    private final Path location;

    Database(String url, Path location) {
      this.url = url;
      this.location = location;
      database(Map.of());
    }

    @Override
    public Path location() {
      return location;
    }

    @Override
    public Workspace open(Caller caller) {
      Map<String, String> environment = new HashMap<>(caller.environment());
      environment.putAll(database(caller.environment()).secrets());
      return Workspace.openFolder(location, caller.withEnvironment(environment));
    }

    @Override
    public String nameOf(Table table) {
      return SourceTable.parse(table.name()).name();
    }

    @Override
    public String define(Table table, Map<String, String> environment) {
      if (table.has("target")) {
        throw new RefusedException(
            "Table.target names a target of a project, so it goes only with Loadlock.project.");
      }
      return JavaTable.in(database(environment), SourceTable.parse(table.name()), table.settings());
    }

    private CopyDatabase database(Map<String, String> environment) {
      try {
        return CopyDatabase.parse("DST", url, Database::absolute, environment).orElseThrow();
      } catch (Refusal e) {
        throw new RefusedException(
            e.getMessage().replaceFirst("^DST", "The URL").replace("of DST", "of the URL"));
      }
    }

    private static String absolute(String path) {
      return Path.of(path).toAbsolutePath().toString();
    }
  }
}
