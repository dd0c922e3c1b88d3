package dev.loadlock.control.state;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.sql.SqlServer;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The database that holds the run log and the guard settings, as one environment sees it. */
public final class StateDatabase implements AutoCloseable {
  private final StateConnection connection;
  private final TargetScope scope;

  private StateDatabase(StateConnection connection, TargetScope scope) {
    this.connection = connection;
    this.scope = scope;
  }

  /** Opens a SQLite file, creating or upgrading it as needed. */
  public static StateDatabase open(Path file) {
    return new StateDatabase(StateConnection.open(new SqliteState(file)), TargetScope.ALL);
  }

  /** Opens a schema in PostgreSQL, creating or upgrading it as needed. */
  public static StateDatabase open(SqlServer server, String schema) {
    return new StateDatabase(
        StateConnection.open(new PostgresState(server, schema)), TargetScope.ALL);
  }

  /** Sets up the driver, on a database in memory. */
  public static void rehearse() {
    SqliteState.rehearse();
  }

  /** Returns the same database, on the same connections. */
  public StateDatabase within(TargetScope other) {
    return new StateDatabase(connection, other);
  }

  public TargetScope scope() {
    return scope;
  }

  /** Runs all of {@code work} or none of it. A call inside another joins its transaction. */
  public <T> T transaction(Function<StateSession, T> work) {
    return connection.transaction(work);
  }

  /** Runs one statement, and returns how many rows it changed. */
  public int execute(String statement, @Nullable Object... values) {
    return transaction(open -> open.execute(statement, values));
  }

  /** Runs {@code work}, which changes nothing, on one state of the database. */
  public <T> T read(Function<StateSession, T> work) {
    return connection.read(work);
  }

  /** Returns whether a query finds a row. */
  public boolean finds(String query, Object... values) {
    return read(open -> open.select(query, values).find(row -> true)).isPresent();
  }

  /** From now on, a {@link #read} waits neither for another nor for a transaction. */
  public void allowConcurrentReads() {
    connection.allowConcurrentReads();
  }

  /**
   * Tells other machines that an attempt is going on, until the registration or the process ends.
   */
  public Cancellation.Registration announce(String attemptId) {
    return connection.announce(attemptId);
  }

  /** Returns whether a process on any machine has announced this attempt. */
  public boolean isAnnounced(String attemptId) {
    return connection.isAnnounced(attemptId);
  }

  @Override
  public void close() {
    connection.close();
  }
}
