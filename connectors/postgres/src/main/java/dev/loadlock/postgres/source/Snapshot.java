package dev.loadlock.postgres.source;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.Patience;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.sql.SqlSession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A connection in one read-only, repeatable-read transaction. One thread uses it at a time. */
final class Snapshot implements AutoCloseable {
  /** For a connection that can be done without, and so must not queue behind a waiting ALTER. */
  static final String IMPATIENT = "set local lock_timeout = '1s'";

  private final PostgresEndpoint endpoint;
  private final Connection connection;
  private final Duration lockTimeout;
  private final Cancellation cancellation;
  private final boolean showValues;
  private final Cancellation.Registration listening;

  private Snapshot(PostgresEndpoint endpoint, Patience patience, boolean showValues) {
    this.endpoint = endpoint;
    lockTimeout = patience.lockTimeout();
    cancellation = patience.cancellation();
    this.showValues = showValues;
    connection = endpoint.connect();
    listening = cancellation.onCancel(this::interrupt);
  }

  static Snapshot open(PostgresEndpoint endpoint, Patience patience, boolean showValues) {
    patience.cancellation().check();
    Snapshot snapshot = new Snapshot(endpoint, patience, showValues);
    try {
      snapshot.begin();
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  /** Another connection, under the same run's cancellation. It has a snapshot of its own. */
  Snapshot openAnother(PostgresEndpoint server) {
    return open(server, new Patience(lockTimeout, cancellation), showValues);
  }

  private void begin() {
    // As for pg_dump, limits meant for an application's queries do not apply. The load has its own.
    execute(
        "begin isolation level repeatable read read only; set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0; set local lock_timeout = "
            // To PostgreSQL, zero means no limit.
            + Math.max(1, Math.min(lockTimeout.toMillis(), Integer.MAX_VALUE))
            + (version() >= 11 ? "; set local jit = off" : "")
            + (version() >= 17 ? "; set local transaction_timeout = 0" : ""));
  }

  /** Gives up this snapshot and its locks for a newer one. */
  void renew() {
    execute("rollback");
    begin();
  }

  PostgresEndpoint endpoint() {
    return endpoint;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  int version() {
    try {
      return connection.getMetaData().getDatabaseMajorVersion();
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** A setting that the server reports without being asked. */
  String parameter(String name) {
    return String.valueOf(((PGConnection) connection).getParameterStatus(name));
  }

  void execute(String sql) {
    list(sql, row -> true);
  }

  String text(String sql) {
    return list(sql, row -> row.getString(1)).get(0);
  }

  boolean holds(String condition) {
    return list("select " + condition, row -> row.getBoolean(1)).get(0);
  }

  <T> List<T> list(String sql, SqlSession.RowReader<T> reader) {
    try {
      return query(sql, reader);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** As {@link #list}, but the snapshot outlives a failure, which is the caller's to word. */
  <T> List<T> attempt(String sql, SqlSession.RowReader<T> reader) throws SQLException {
    execute("savepoint attempt");
    try {
      List<T> rows = query(sql, reader);
      execute("release attempt");
      return rows;
    } catch (SQLException e) {
      if (explain(e).kind() == RunFailure.Kind.RETRYABLE) {
        throw explain(e);
      }
      execute("rollback to attempt; release attempt");
      throw e;
    }
  }

  // Not a prepared statement, in which jsonb's ? operator would be taken for a parameter.
  <T> List<T> query(String sql, SqlSession.RowReader<T> reader) throws SQLException {
    cancellation.check();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      List<T> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            rows.add(reader.read(result));
          }
        }
      }
      return rows;
    }
  }

  /** The names of the columns that a statement yields. */
  List<String> columnsOf(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        names.add(result.getMetaData().getColumnLabel(i));
      }
      return names;
    }
  }

  CopyOut copy(String query, String format) throws SQLException {
    return ((PGConnection) connection)
        .getCopyAPI()
        .copyOut("copy (" + query + ") to stdout (format " + format + ")");
  }

  RunFailure explain(SQLException failure) {
    cancellation.check();
    RunFailure worded = endpoint.explain(failure, showValues);
    String advice = advice(failure);
    return advice.isEmpty()
        ? worded
        : new RunFailure(worded.kind(), worded.getMessage() + " " + advice, worded.getCause());
  }

  private static String advice(SQLException failure) {
    if (hidesRows(failure)) {
      return "Loadlock does not load a table of which row-level security may hide rows. Give the role that reads it BYPASSRLS, or connect as the table's owner.";
    }
    String state = String.valueOf(failure.getSQLState());
    if (state.startsWith("08") || state.startsWith("57P")) {
      return "The connection was lost before all rows were read; run the load again.";
    }
    return switch (state) {
      case "25006" -> "A source is only read; take what writes out of where, or out of the view.";
      case "55P03" ->
          "Another session holds an exclusive lock on the source; run the load again when it has finished.";
      case "22021", "22P05" ->
          "The source holds text that cannot be read as UTF-8. Fix it, or list its column in exclude_columns.";
      default -> "";
    };
  }

  // The routine's name is the same in every language that the server may speak.
  static boolean hidesRows(SQLException failure) {
    ServerErrorMessage server =
        failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
    return server != null && "check_enable_rls".equals(server.getRoutine());
  }

  private void interrupt() {
    try {
      ((PGConnection) connection).cancelQuery();
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      // It is closed already.
    }
  }

  /** Ends the snapshot and frees its locks. May be called again. */
  @Override
  public void close() {
    listening.close();
    try {
      connection.close();
    } catch (SQLException e) {
      // Nothing was written, and the server ends the transaction with the socket.
    }
  }
}
