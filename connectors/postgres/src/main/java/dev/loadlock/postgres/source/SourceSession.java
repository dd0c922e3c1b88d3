package dev.loadlock.postgres.source;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.KeptOpen;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.targets.LockWait;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.sql.ResultReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A connection to a source, whose statements stop with the run. One thread uses it at a time. */
public class SourceSession implements AutoCloseable {
  private final PostgresEndpoint endpoint;
  private final Connection connection;
  private final LockWait lockWait;
  private final Cancellation cancellation;
  private final boolean showValues;
  private final Cancellation.Registration listening;
  private volatile boolean copying;
  private boolean left;

  public SourceSession(
      PostgresEndpoint endpoint, Connection connection, LockWait lockWait, boolean showValues) {
    this.endpoint = endpoint;
    this.connection = connection;
    this.lockWait = lockWait;
    cancellation = lockWait.cancellation();
    this.showValues = showValues;
    listening = cancellation.onCancel(this::interrupt);
  }

  /**
   * Returns statements that put the run's limits in place of those meant for an application's
   * queries, as pg_dump does.
   *
   * @param scope {@code local} or {@code session}
   */
  public String limits(String scope) {
    return PostgresEndpoint.withoutTimeLimits(scope, version())
        + ("; set %1$s lock_timeout = "
                + lockMillis()
                + (version() >= 11 ? "; set %1$s jit = off" : ""))
            .formatted(scope);
  }

  long lockMillis() {
    // To PostgreSQL, zero means no limit.
    return Math.max(1, Math.min(lockWait.lockTimeout().toMillis(), Integer.MAX_VALUE));
  }

  public LockWait lockWait() {
    return lockWait;
  }

  boolean showValues() {
    return showValues;
  }

  public CopyManager copies() throws SQLException {
    return ((PGConnection) own()).getCopyAPI();
  }

  public PostgresEndpoint endpoint() {
    return endpoint;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  public int version() {
    try {
      return connection.getMetaData().getDatabaseMajorVersion();
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** Returns a setting that the server reports without being asked. */
  String parameter(String name) {
    return String.valueOf(((PGConnection) connection).getParameterStatus(name));
  }

  public void execute(String sql) {
    list(sql, row -> true);
  }

  public String text(String sql) {
    return list(sql, row -> row.getString(1)).get(0);
  }

  public boolean holds(String condition) {
    return list("select " + condition, row -> row.getBoolean(1)).get(0);
  }

  public <T> List<T> list(String sql, ResultReader<T> reader) {
    try {
      return query(sql, reader);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /**
   * Returns the rows of the first statement that yields any. It prepares none, since jsonb's ?
   * operator would be taken for a parameter.
   */
  public <T> List<T> query(String sql, ResultReader<T> reader) throws SQLException {
    cancellation.check();
    try (Statement statement = own().createStatement()) {
      statement.setEscapeProcessing(false);
      List<T> rows = new ArrayList<>();
      boolean hasRows = statement.execute(sql);
      while (!hasRows && statement.getUpdateCount() != -1) {
        hasRows = statement.getMoreResults();
      }
      if (hasRows) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            rows.add(reader.read(result));
          }
        }
      }
      return rows;
    }
  }

  /** Returns the names of the columns that a statement yields. */
  List<String> columnsOf(String sql) throws SQLException {
    try (Statement statement = own().createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        names.add(result.getMetaData().getColumnLabel(i));
      }
      return names;
    }
  }

  CopyOut copy(String query, String format) throws SQLException {
    copying = true;
    return copies().copyOut("copy (" + query + ") to stdout (format " + format + ")");
  }

  /** Call it once a COPY has sent its last row. */
  void verifyComplete(CopyOut copy, long rows) {
    CopyDecoder.require(
        copy.getHandledRowCount() == rows, "the server counted another number of them");
    copying = false;
  }

  public RunFailure explain(SQLException failure) {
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

  /** Ends its transaction and gives its connection away, unless anything is amiss with that. */
  void leaveIn(KeptOpen<Connection> spare) {
    if (copying) {
      return;
    }
    try {
      // Of what a view or a where can do to a session, only these locks outlast a rollback.
      query("rollback; select pg_advisory_unlock_all()", row -> true);
    } catch (SQLException | RunFailure e) {
      return;
    }
    listening.close();
    // A request to stop that came before this may yet reach the connection.
    if (cancellation.reason().isEmpty()) {
      left = true;
      spare.offer(connection);
    }
  }

  private Connection own() throws SQLException {
    if (left) {
      throw new SQLException("This connection has been closed.", "08003");
    }
    return connection;
  }

  /** Ends its transaction and frees its locks. May be called again. */
  @Override
  public void close() {
    listening.close();
    if (!left) {
      disconnect(connection);
    }
  }

  static void disconnect(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // The server ends the transaction with the socket.
    }
  }

  /** Detects a pooler, which makes up the process id that it names at the start. */
  boolean isPooled() {
    return holds("pg_backend_pid() <> " + ((PGConnection) connection).getBackendPID());
  }

  /** Stops using a connection that is another's, with a last statement. May be called again. */
  void leaveAfter(String statement) {
    listening.close();
    try {
      if (!left) {
        query(statement, row -> true);
      }
    } catch (SQLException | RunFailure e) {
      // Its owner must not go on in a transaction that is not as it left it.
      disconnect(connection);
    }
    left = true;
  }
}
