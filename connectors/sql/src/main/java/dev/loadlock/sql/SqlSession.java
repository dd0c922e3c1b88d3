package dev.loadlock.sql;

import dev.loadlock.core.commit.CommitUnknown;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs statements on a connection that it does not own. They bind values, and can be cancelled. */
public record SqlSession(
    Connection connection, Dialect dialect, Cancellation cancellation, boolean showValues) {
  private static final int ROWS_PER_INSERT = 200;

  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Executes a statement whose values are bound. */
  @FunctionalInterface
  public interface Execution<T> {
    T execute(PreparedStatement statement) throws SQLException;
  }

  /** Executes statements that take no values. */
  @FunctionalInterface
  public interface Verbatim<T> {
    T execute(Statement statement) throws SQLException;
  }

  public SqlSession showingValues(boolean show) {
    return new SqlSession(connection, dialect, cancellation, show);
  }

  /** For what must finish even though the run has been told to stop. */
  public SqlSession uninterruptible() {
    return new SqlSession(connection, dialect, new Cancellation(), showValues);
  }

  /** Returns the number of rows affected, where the statement has one. */
  public long execute(String sql, @Nullable Object... values) {
    if (skipsPreparing(values)) {
      return verbatim(
          statement -> {
            statement.execute(sql);
            return statement.getLargeUpdateCount();
          });
    }
    return run(
        sql,
        Arrays.asList(values),
        statement -> {
          statement.execute();
          return statement.getLargeUpdateCount();
        });
  }

  public <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... values) {
    return skipsPreparing(values)
        ? verbatim(statement -> rows(statement.executeQuery(sql), reader))
        : run(sql, Arrays.asList(values), statement -> rows(statement.executeQuery(), reader));
  }

  private boolean skipsPreparing(@Nullable Object[] values) {
    return values.length == 0 && dialect.plansPreparedTwice();
  }

  private static <T> List<T> rows(ResultSet result, RowReader<T> reader) throws SQLException {
    try (result) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    }
  }

  /** The rows of a query, with each cell as text. */
  List<List<@Nullable String>> texts(String sql) {
    return list(
        sql,
        row -> {
          List<@Nullable String> cells = new ArrayList<>();
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            cells.add(row.getString(i));
          }
          return cells;
        });
  }

  /** The answer of a query that yields one number. */
  public long number(String sql, @Nullable Object... values) {
    return list(sql, row -> row.getLong(1), values).get(0);
  }

  /** How many rows a table or a subquery has. */
  public long count(String rows) {
    return number("select count(*) from " + rows + " counted");
  }

  /** Inserts bookkeeping rows, many to a statement. */
  public void insert(String table, List<List<Object>> rows) {
    for (int start = 0; start < rows.size(); start += ROWS_PER_INSERT) {
      List<List<Object>> part = rows.subList(start, Math.min(start + ROWS_PER_INSERT, rows.size()));
      String row = "(" + String.join(", ", Collections.nCopies(part.get(0).size(), "?")) + ")";
      execute(
          "insert into "
              + table
              + " values "
              + String.join(", ", Collections.nCopies(part.size(), row)),
          part.stream().flatMap(List::stream).toArray());
    }
  }

  /**
   * Commits all of {@code work} or none of it. Throws {@link CommitUnknown} if the commit fails.
   */
  public void inTransaction(Runnable work) {
    commitAfter(
        () -> {
          execute("begin");
          work.run();
        });
  }

  /** As {@link #inTransaction}, for work that begins the transaction itself or finds it open. */
  void commitAfter(Runnable work) {
    try {
      work.run();
      cancellation.check();
    } catch (RuntimeException failure) {
      rollBack(failure);
      throw failure;
    }
    try {
      uninterruptible().execute("commit");
    } catch (RunFailure failure) {
      rollBack(failure);
      throw new CommitUnknown(failure);
    }
  }

  /** A transaction that writes no commit record, so that a failed commit is just a failure. */
  public void atomically(Runnable work) {
    try {
      inTransaction(work);
    } catch (CommitUnknown e) {
      throw e.failure();
    }
  }

  /** Empty if the statement fails with an SQLSTATE that starts with {@code state}. */
  public <T> Optional<T> unless(String state, String sql, Execution<T> execution) {
    return run(
        sql,
        List.of(),
        statement -> {
          try {
            return Optional.of(execution.execute(statement));
          } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith(state)) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** For SQL that holds a user's own, in which a driver must not interpret {@code ?} or braces. */
  public <T> T verbatim(Verbatim<T> work) {
    cancellation.check();
    try (Statement statement = connection.createStatement();
        Cancellation.Registration listening = cancellation.onCancel(() -> cancel(statement))) {
      statement.setEscapeProcessing(false);
      return work.execute(statement);
    } catch (SQLException e) {
      cancellation.check();
      throw dialect.explain(e, showValues);
    }
  }

  public <T> T run(String sql, List<? extends @Nullable Object> values, Execution<T> execution) {
    cancellation.check();
    try (PreparedStatement statement = connection.prepareStatement(sql);
        Cancellation.Registration listening = cancellation.onCancel(() -> cancel(statement))) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      return execution.execute(statement);
    } catch (SQLException e) {
      cancellation.check();
      throw dialect.explain(e, showValues);
    }
  }

  private void rollBack(RuntimeException cause) {
    try {
      uninterruptible().execute("rollback");
    } catch (RunFailure e) {
      // The transaction has already ended, or ends with the connection.
      cause.addSuppressed(e);
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      // It has just finished; the next statement sees the cancellation.
    }
  }
}
