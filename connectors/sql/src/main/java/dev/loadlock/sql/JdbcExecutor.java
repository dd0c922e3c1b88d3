package dev.loadlock.sql;

import dev.loadlock.core.run.Cancellation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Executes statements on a JDBC connection that it does not own. */
public record JdbcExecutor(Connection connection, boolean plansPreparedTwice, AtomicBoolean inGroup)
    implements SqlExecutor {

  @Override
  public boolean isInGroupTransaction() {
    return inGroup.get();
  }

  @Override
  public long execute(String sql, List<@Nullable Object> values, Cancellation cancellation)
      throws SQLException {
    return values.isEmpty() && plansPreparedTwice
        ? verbatim(
            cancellation,
            statement -> {
              statement.execute(sql);
              return statement.getLargeUpdateCount();
            })
        : prepared(
            sql,
            values,
            cancellation,
            statement -> {
              statement.execute();
              return statement.getLargeUpdateCount();
            });
  }

  @Override
  public <T> List<T> query(
      String sql,
      List<@Nullable Object> values,
      Cancellation cancellation,
      SqlSession.RowReader<T> reader)
      throws SQLException {
    ConnectedSession.Call<ResultSet, List<T>> reading =
        result -> {
          try (result) {
            SqlRow row = new ResultRow(result);
            List<T> rows = new ArrayList<>();
            while (result.next()) {
              rows.add(reader.read(row));
            }
            return rows;
          }
        };
    return values.isEmpty() && plansPreparedTwice
        ? verbatim(cancellation, statement -> reading.on(statement.executeQuery(sql)))
        : prepared(sql, values, cancellation, statement -> reading.on(statement.executeQuery()));
  }

  <T> T verbatim(Cancellation cancellation, ConnectedSession.Call<Statement, T> work)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        Cancellation.Registration listening = cancellation.onCancel(() -> cancel(statement))) {
      statement.setEscapeProcessing(false);
      return work.on(statement);
    }
  }

  <T> T prepared(
      String sql,
      List<? extends @Nullable Object> values,
      Cancellation cancellation,
      ConnectedSession.Call<PreparedStatement, T> work)
      throws SQLException {
    return prepared(
        connection,
        sql,
        values,
        statement -> {
          try (Cancellation.Registration listening =
              cancellation.onCancel(() -> cancel(statement))) {
            return work.on(statement);
          }
        });
  }

  /** Prepares a statement, and binds its values by position. */
  public static <T> T prepared(
      Connection connection,
      String sql,
      List<? extends @Nullable Object> values,
      ConnectedSession.Call<PreparedStatement, T> work)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      return work.on(statement);
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      // It has just finished; the next statement sees the cancellation.
    }
  }

  private record ResultRow(ResultSet result) implements SqlRow {
    @Override
    public int width() throws SQLException {
      return result.getMetaData().getColumnCount();
    }

    @Override
    public String getString(int column) throws SQLException {
      return result.getString(column);
    }

    @Override
    public long getLong(int column) throws SQLException {
      return result.getLong(column);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
      return result.getBoolean(column);
    }

    @Override
    public <T> T getObject(int column, Class<T> type) throws SQLException {
      return result.getObject(column, type);
    }
  }
}
