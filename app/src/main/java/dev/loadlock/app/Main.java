package dev.loadlock.app;

import dev.loadlock.app.cli.Cli;
import dev.loadlock.app.cli.ExitStatus;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.control.service.Caller;
import dev.loadlock.control.users.Identity;
import dev.loadlock.control.workflows.Schedule;
import dev.loadlock.core.project.Connectors;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.duckdb.DuckDbDatabaseKind;
import dev.loadlock.duckdb.DuckDbTargetKind;
import dev.loadlock.files.FilesSourceKind;
import dev.loadlock.jdbc.JdbcKind;
import dev.loadlock.jdbc.MySqlKind;
import dev.loadlock.jdbc.SqliteKind;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.postgres.source.PostgresDatabaseKind;
import dev.loadlock.postgres.target.PostgresTargetKind;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts a command, and turns Ctrl-C and SIGTERM into an orderly stop. */
public final class Main {
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
  private static final long CANCEL_EVERY_MILLIS = 200;

  private Main() {}

  public static void main(String[] arguments) {
    Cancellation cancellation = new Cancellation();
    AtomicInteger status = new AtomicInteger(ExitStatus.FAILED.code());
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(cancellation, finished, status)));
    Terminal terminal = Terminal.ofProcess(System.getenv(), System.getProperties());
    // Results go through the terminal. What a library prints must not mix with them.
    System.setOut(System.err);
    try {
      status.set(
          Cli.run(
              arguments,
              Path.of("").toAbsolutePath(),
              caller(System.getenv(), cancellation),
              terminal));
    } finally {
      finished.countDown();
    }
    System.exit(status.get());
  }

  /** The person at this machine, with every connector that ships. */
  public static Caller caller(Map<String, String> environment, Cancellation cancellation) {
    Clock clock = Clock.systemUTC();
    return new Caller(
        Identity.atCommandLine(
            environment.getOrDefault("LOADLOCK_ACTOR", System.getProperty("user.name", "unknown"))),
        new Connectors(
            List.of(new FilesSourceKind(clock)),
            List.of(
                new PostgresDatabaseKind(),
                new MySqlKind(),
                new SqliteKind(),
                new DuckDbDatabaseKind(),
                new JdbcKind()),
            List.of(new DuckDbTargetKind(), new PostgresTargetKind()),
            schedule -> Schedule.parse(schedule, ZoneOffset.UTC).isPresent()),
        PostgresEndpoint::read,
        environment,
        clock,
        () -> UUID.randomUUID().toString(),
        cancellation);
  }

  /** Lets the runs roll back and record that they did, then exits with the command's own status. */
  private static void stop(
      Cancellation cancellation, CountDownLatch finished, AtomicInteger status) {
    if (finished.getCount() == 0) {
      return;
    }
    try {
      long waited = 0;
      do {
        cancellation.cancel("Stopped by Ctrl-C or SIGTERM.");
        waited += CANCEL_EVERY_MILLIS;
      } while (!finished.await(CANCEL_EVERY_MILLIS, TimeUnit.MILLISECONDS)
          && waited < TIME_TO_STOP.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(status.get());
  }
}
