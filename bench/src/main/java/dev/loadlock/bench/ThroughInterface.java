package dev.loadlock.bench;

import static java.util.Objects.requireNonNull;

import dev.loadlock.api.Loadlock;
import dev.loadlock.api.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A first load of a CSV file through another interface, against the command line. The server and
 * the Java program are already running, as they are for their users.
 */
final class ThroughInterface implements Case {
  private static final int COLUMNS = 12;
  private static final long POLL_MILLIS = 20;
  private static final String TABLES =
      """
      import csv, loadlock
      from datetime import date, datetime
      from decimal import Decimal

      TYPES = [int, int, Decimal, str, date.fromisoformat, datetime.fromisoformat, "true".__eq__,
               str, int, lambda text: text or None, Decimal, str]

      @loadlock.table
      def rows():
          with open("rows.csv") as file:
              lines = csv.reader(file)
              names = next(lines)
              for line in lines:
                  yield {name: read(text) for name, read, text in zip(names, TYPES, line)}
      """;

  enum Caller {
    API,
    CONSOLE,
    JAVA,
    /** Python cannot call a load, so its table yields the file's rows to the command line. */
    PYTHON
  }

  private final Path folder;
  private final Path local;
  private final Caller caller;
  private final String rows;
  private @Nullable ServerProcess server;
  private ServerProcess.@Nullable Client user;

  ThroughInterface(Path folder, Caller caller, long rows) {
    this.folder = folder;
    this.local = folder.resolve("local");
    this.caller = caller;
    this.rows = Workload.rows(rows, COLUMNS);
  }

  @Override
  public void prepare() throws Exception {
    Workload.export(folder, rows, folder.resolve("rows.csv"));
    Workload.configure(Files.createDirectory(local), Workload.filesSource("../rows.csv"));
    if (caller == Caller.PYTHON) {
      Files.writeString(folder.resolve("tables.py"), TABLES);
      Workload.configure(
          folder, "[sources.py]\nkind = 'python'\npath = 'tables.py'\n" + Workload.CHECKS);
    } else {
      Workload.configure(folder, Workload.filesSource("rows.csv"));
    }
    if (caller == Caller.API || caller == Caller.CONSOLE) {
      server = new ServerProcess(folder);
      user = server.client("admin", "admin");
    }
  }

  @Override
  public Timing baseline() throws Exception {
    return Workload.firstLoad(local);
  }

  @Override
  public Timing loadlock() throws Exception {
    Files.deleteIfExists(folder.resolve("warehouse.duckdb"));
    return switch (caller) {
      case API, CONSOLE ->
          Timing.within(requireNonNull(server).process(), () -> loadOnServer(requireNonNull(user)));
      case JAVA ->
          Timing.within(
              ProcessHandle.current(),
              () -> Loadlock.project(folder).load("t").forEach(Outcome::orThrow));
      case PYTHON -> Workload.load(folder);
    };
  }

  private void loadOnServer(ServerProcess.Client client) throws IOException, InterruptedException {
    String run =
        caller == Caller.API ? client.start("t") : "/api/v1" + client.submit("/loads/t/run", "");
    while (client.isRunning(run)) {
      Thread.sleep(POLL_MILLIS);
    }
    if (caller == Caller.CONSOLE) {
      client.get(run.replace("/api/v1", ""));
    }
  }

  @Override
  public void verify() throws Exception {
    Workload.verify(
        Workload.inWarehouse(local, "(" + rows + ")", COLUMNS),
        Workload.inWarehouse(folder, caller == Caller.PYTHON ? "raw.py__rows" : "raw.t", COLUMNS));
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }
}
