package dev.loadlock.bundle;

import dev.loadlock.code.python.PythonKind;
import dev.loadlock.control.service.Caller;
import dev.loadlock.control.users.Identity;
import dev.loadlock.control.workflows.Schedule;
import dev.loadlock.core.project.Connectors;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.duckdb.DuckDbDatabaseKind;
import dev.loadlock.duckdb.DuckDbTargetKind;
import dev.loadlock.files.FilesSourceKind;
import dev.loadlock.folders.FilesystemTargetKind;
import dev.loadlock.folders.S3TargetKind;
import dev.loadlock.jdbc.JdbcKind;
import dev.loadlock.jdbc.MySqlKind;
import dev.loadlock.jdbc.SqliteKind;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.postgres.capture.PostgresDatabaseKind;
import dev.loadlock.postgres.writer.PostgresTargetKind;
import dev.loadlock.s3.S3Kind;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The one list of connectors, which the command line and the Java API share. */
public final class Bundle {
  private Bundle() {}

  /** The person at this machine, with every connector that ships. */
  public static Caller caller(Map<String, String> environment, Cancellation cancellation) {
    Clock clock = Clock.systemUTC();
    return new Caller(
        Identity.atCommandLine(
            environment.getOrDefault("LOADLOCK_ACTOR", System.getProperty("user.name", "unknown"))),
        new Connectors(
            List.of(new FilesSourceKind(clock, new S3Kind())),
            List.of(
                new PostgresDatabaseKind(),
                new MySqlKind(),
                new SqliteKind(),
                new DuckDbDatabaseKind(),
                new JdbcKind()),
            List.of(new PythonKind()),
            List.of(
                new DuckDbTargetKind(),
                new PostgresTargetKind(),
                new FilesystemTargetKind(),
                new S3TargetKind(clock),
                new OptionalSparkKind()),
            schedule -> Schedule.parse(schedule, ZoneOffset.UTC).isPresent()),
        PostgresEndpoint::read,
        environment,
        clock,
        () -> UUID.randomUUID().toString(),
        cancellation);
  }
}
