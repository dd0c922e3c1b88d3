package dev.loadlock.control.state;

import dev.loadlock.sql.ConnectedSession;
import dev.loadlock.sql.JdbcExecutor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the run log. Its statements bind values by position. A library such as Jdbi
 * would take a sixth of a small load's time to start.
 */
public final class StateSession {
  private static final int SECONDS_TO_ANSWER = 10;

  private final StateEngine engine;
  private final Connection connection;

  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A query, which runs when it is given a reader. */
  public final class Query {
    private final String sql;
    private final List<@Nullable Object> values;

    private Query(String sql, List<@Nullable Object> values) {
      this.sql = sql;
      this.values = values;
    }

    public <T> List<T> list(Reader<T> reader) {
      return prepared(
          sql,
          values,
          statement -> {
            try (ResultSet result = statement.executeQuery()) {
              List<T> rows = new ArrayList<>();
              while (result.next()) {
                rows.add(reader.read(result));
              }
              return rows;
            }
          });
    }

    /** Returns the first row, if there is one. */
    public <T> Optional<T> find(Reader<T> reader) {
      return list(reader).stream().findFirst();
    }

    public <T> T one(Reader<T> reader) {
      return find(reader).orElseThrow();
    }
  }

  private StateSession(StateEngine engine, Connection connection) {
    this.engine = engine;
    this.connection = connection;
  }

  static StateSession connect(
      StateEngine engine, ConnectedSession.Call<StateEngine, Connection> opening) {
    try {
      return new StateSession(engine, opening.on(engine));
    } catch (SQLException e) {
      throw engine.explain(e);
    }
  }

  /** Returns how many rows the statement changed. */
  public int execute(String sql, @Nullable Object... values) {
    return prepared(
        sql,
        Arrays.asList(values),
        statement -> statement.execute() ? 0 : statement.getUpdateCount());
  }

  public Query select(String sql, @Nullable Object... values) {
    return new Query(sql, Arrays.asList(values));
  }

  private <T> T prepared(
      String sql, List<@Nullable Object> values, ConnectedSession.Call<PreparedStatement, T> work) {
    return explained(open -> JdbcExecutor.prepared(open, sql, values, work));
  }

  boolean isInTransaction() {
    return explained(open -> !open.isClosed() && !open.getAutoCommit());
  }

  /** A connection that has long been idle may have been closed by its server. */
  boolean answers() {
    return explained(open -> open.isValid(SECONDS_TO_ANSWER));
  }

  <T> T inTransaction(Function<StateSession, T> work) {
    return explained(
        open -> {
          boolean committed = false;
          try {
            open.setAutoCommit(false);
            T result = work.apply(this);
            // This commits. SQLite's driver would follow commit() by taking the write lock again.
            open.setAutoCommit(true);
            committed = true;
            return result;
          } finally {
            if (!committed) {
              rollBack();
            }
          }
        });
  }

  private void rollBack() {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      // Closing ends the transaction too, and the next one connects anew.
      close();
    }
  }

  private <T> T explained(ConnectedSession.Call<Connection, T> call) {
    try {
      return call.on(connection);
    } catch (SQLException e) {
      throw engine.explain(e);
    }
  }

  void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      // Nothing is lost that had been committed.
    }
  }
}
