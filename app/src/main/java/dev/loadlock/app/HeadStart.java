package dev.loadlock.app;

import dev.loadlock.control.workspace.Workspace;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Readies the libraries of a load on another core, while the arguments and the project file are
 * read. It touches no file of the user's.
 */
final class HeadStart implements AutoCloseable {
  private static final Set<String> COMMANDS = Set.of("load", "copy");

  private final CompletableFuture<Void> work;

  HeadStart(String[] arguments) {
    work =
        arguments.length > 0 && COMMANDS.contains(arguments[0])
            ? CompletableFuture.runAsync(HeadStart::ready, task -> new Thread(task).start())
            : CompletableFuture.completedFuture(null);
  }

  private static void ready() {
    try {
      Workspace.rehearse();
    } catch (SQLException e) {
      return;
    }
    System.loadLibrary("duckdb_java");
  }

  /** Waits for the work, since a process may crash if it exits while a native library loads. */
  @Override
  public void close() {
    // A failure is ignored here, since a command that needs the library will report it.
    work.exceptionally(failure -> null).join();
  }
}
