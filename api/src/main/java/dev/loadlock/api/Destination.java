package dev.loadlock.api;

import dev.loadlock.control.service.Caller;
import dev.loadlock.control.service.Workspace;
import java.nio.file.Path;
import java.util.Map;

/** Where tables go, and where their runs are logged. */
sealed interface Destination permits ProjectDestination, DatabaseDestination {
  /** What a command needs after {@code -c} to find the run log. */
  Path location();

  Workspace open(Caller caller);

  /** The name of a table's load. */
  String nameOf(Table table);

  /** A table's settings, as they are stored with its runs. */
  String define(Table table, Map<String, String> environment);
}
