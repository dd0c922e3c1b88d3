package dev.loadlock.control.state;

import dev.loadlock.core.project.Refusal;
import dev.loadlock.core.run.RunFailure;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The SQLite file that holds the run log and the guard settings. Processes share it. */
public final class StateDatabase implements AutoCloseable {
  /** Entry N takes the file from format version N to N + 1. A released entry never changes. */
  private static final List<String> MIGRATIONS =
      List.of(
          """
          create table runs (
            id integer primary key autoincrement, name text not null, copy_definition text,
            run_date text not null, start_cursor text, end_cursor text, synchronize_days integer,
            loop_increment text, full_refresh integer not null, mode text not null, reason text,
            run_trigger text not null, rerun_of integer);
          create index runs_by_name on runs (name collate nocase, id);
          create table attempts (
            run_id integer not null references runs, number integer not null,
            attempt_id text not null unique, target text not null, table_name text not null,
            actor text not null, started_at text not null, finished_at text, status text not null,
            rows_before integer not null default 0, rows_staged integer not null default 0,
            rows_would_remove integer not null default 0, rows_published integer not null default 0,
            error text, primary key (run_id, number));
          create index attempts_by_status on attempts (status);
          create table notes (
            id integer primary key, attempt_id text not null references attempts (attempt_id),
            kind text not null, name text not null, message text not null);
          create index notes_by_attempt on notes (attempt_id);
          create table guard_settings (
            load_key text not null, guard text not null, file_value text not null,
            mode text not null, limit_percent integer, overridden integer not null,
            primary key (load_key, guard));
          create table guard_history (
            id integer primary key autoincrement, load_key text not null, at text not null,
            actor text not null, kind text not null, summary text not null, run_id integer);
          create index guard_history_by_load on guard_history (load_key, id);
          create table copies (
            id integer primary key autoincrement, name text not null unique collate nocase,
            definition text not null)
          """);

  private static final int BUSY_MILLIS = 60_000;

  private final Path file;
  private final Handle handle;

  private StateDatabase(Path file, Handle handle) {
    this.file = file;
    this.handle = handle;
  }

  /** Opens the file, creating or upgrading it as needed. */
  public static StateDatabase open(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_MILLIS);
    // Taking the write lock first means two processes never deadlock upgrading a read lock.
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    StateDatabase database;
    try {
      database = new StateDatabase(file, Jdbi.create(source).open());
    } catch (JdbiException e) {
      throw unusable(file, e);
    }
    try {
      if (database.transaction(database::formatVersion) < MIGRATIONS.size()) {
        database.transaction(database::migrate);
      }
      return database;
    } catch (RuntimeException e) {
      try (database) { throw e; }
    }
  }

  /** Runs all of {@code work} or none of it. A call inside another joins its transaction. */
  public synchronized <T> T transaction(HandleCallback<T, RuntimeException> work) {
    try {
      return handle.inTransaction(work);
    } catch (JdbiException e) {
      throw unusable(file, e);
    }
  }

  private int formatVersion(Handle open) {
    int version =
        open.createQuery("pragma user_version").map((row, context) -> row.getInt(1)).one();
    if (version > MIGRATIONS.size()) {
      throw new Refusal(
          "%s has format version %d, and this Loadlock reads up to %d. Upgrade Loadlock."
              .formatted(file, version, MIGRATIONS.size()));
    }
    return version;
  }

  private int migrate(Handle open) {
    for (String migration : MIGRATIONS.subList(formatVersion(open), MIGRATIONS.size())) {
      Arrays.stream(migration.split(";", -1)).forEach(open::execute);
    }
    return open.execute("pragma user_version = " + MIGRATIONS.size());
  }

  // Jdbi's own message lists the bound values; the driver's does not.
  private static RunFailure unusable(Path file, JdbiException failure) {
    return new RunFailure(
        "Cannot use the run log %s: %s. If it is damaged, move it away; no rows, cursors or loaded files are kept in it."
            .formatted(
                file,
                failure.getCause() instanceof SQLException cause
                    ? cause.getMessage()
                    : "it is closed"),
        Objects.requireNonNullElse(failure.getCause(), new IllegalStateException()));
  }

  @Override
  public synchronized void close() {
    handle.close();
  }
}
