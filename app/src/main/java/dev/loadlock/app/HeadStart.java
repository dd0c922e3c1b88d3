package dev.loadlock.app;

import dev.loadlock.control.context.Caller;
import dev.loadlock.control.workspace.Workspace;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Finds the connectors, and readies the drivers, on another core while the arguments and the
 * project file are read. It touches no file of the user's.
 */
final class HeadStart implements AutoCloseable {
  private static final Set<String> ON_TABLES =
      Set.of("load", "copy", "plan", "verify", "sql", "inspect", "approve", "undo", "purge");
  private static final Executor OWN_THREAD = task -> new Thread(task).start();

  private final CompletableFuture<Caller> caller;
  private final CompletableFuture<Void> drivers;

  HeadStart(String[] arguments, Supplier<Caller> finding) {
    caller = CompletableFuture.supplyAsync(finding, OWN_THREAD);
    drivers =
        arguments.length > 0 && ON_TABLES.contains(arguments[0])
            ? caller.thenRunAsync(HeadStart::readyDrivers, OWN_THREAD)
            : CompletableFuture.completedFuture(null);
  }

  Caller caller() {
    return caller.join();
  }

  private static void readyDrivers() {
    Workspace.rehearse();
    System.loadLibrary("duckdb_java");
  }

  /** Waits for the work, since a process may crash if it exits while a native library loads. */
  @Override
  public void close() {
    // A failure is ignored here, since a command that needs the library will report it.
    drivers.exceptionally(failure -> null).join();
  }
}
