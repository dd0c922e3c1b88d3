package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.commit.CommitUnknown;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs statements on an engine. They bind values and can be cancelled, and failures are worded. */
public class SqlSession {
  private final SqlExecutor executor;
  private final Dialect dialect;
  private final Cancellation cancellation;
  private final boolean showValues;

  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(SqlRow row) throws SQLException;
  }

  /** A call of a driver. */
  @FunctionalInterface
  protected interface DriverCall<T> {
    T make() throws SQLException;
  }

  public SqlSession(
      SqlExecutor executor, Dialect dialect, Cancellation cancellation, boolean showValues) {
    this.executor = executor;
    this.dialect = dialect;
    this.cancellation = cancellation;
    this.showValues = showValues;
  }

  public final Dialect dialect() {
    return dialect;
  }

  public final Cancellation cancellation() {
    return cancellation;
  }

  public final boolean showValues() {
    return showValues;
  }

  /** Returns a session for what must finish even though the run has been told to stop. */
  public final SqlSession uninterruptible() {
    return new SqlSession(executor, dialect, new Cancellation(), showValues);
  }

  /** Returns the number of rows affected, where the statement has one. */
  public final long execute(String sql, @Nullable Object... values) {
    return worded(() -> executor.execute(sql, Arrays.asList(values), cancellation));
  }

  public final <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... values) {
    return worded(() -> executor.query(sql, Arrays.asList(values), cancellation, reader));
  }

  /**
   * As {@link #list}, but empty if the query fails with an SQLSTATE whose start matches {@code
   * state}.
   */
  public final <T> Optional<List<T>> listUnless(String state, String sql, RowReader<T> reader) {
    return unless(state, () -> executor.query(sql, List.of(), cancellation, reader));
  }

  /** Executes a statement, and returns false where {@link #listUnless} would be empty. */
  public final boolean executeUnless(String state, String sql) {
    return unless(state, () -> executor.execute(sql, List.of(), cancellation)).isPresent();
  }

  private <T> Optional<T> unless(String state, DriverCall<T> call) {
    return worded(
        () -> {
          try {
            return Optional.of(call.make());
          } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).matches(state + ".*")) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  protected final <T> T worded(DriverCall<T> call) {
    cancellation.check();
    try {
      return call.make();
    } catch (SQLException e) {
      cancellation.check();
      throw dialect.explain(e, showValues);
    }
  }

  /** Returns the rows of a query, with each cell as text. */
  public List<List<@Nullable String>> texts(String sql) {
    return list(
        sql,
        row -> {
          List<@Nullable String> cells = new ArrayList<>();
          for (int i = 1; i <= row.width(); i++) {
            cells.add(row.getString(i));
          }
          return cells;
        });
  }

  /** Returns the answer of a query that yields one number. */
  public long number(String sql, @Nullable Object... values) {
    return list(sql, row -> row.getLong(1), values).get(0);
  }

  /** Returns how many rows a table or a subquery has. */
  public long count(String rows) {
    return number("select count(*) from " + rows + " counted");
  }

  /** Inserts one row of bookkeeping. */
  final void insert(String table, @Nullable Object... values) {
    Arguments arguments = new Arguments(dialect);
    String row = Arrays.stream(values).map(arguments::add).collect(joining(", "));
    execute("insert into %s values (%s)".formatted(table, row), arguments.bound());
  }

  /**
   * Commits all of {@code work} or none of it. Throws {@link CommitUnknown} if the commit fails.
   */
  public void inTransaction(Runnable work) {
    commitAfter(
        () -> {
          begin();
          work.run();
        });
  }

  /** Acts as {@link #inTransaction}, for work that begins the transaction or finds it open. */
  void commitAfter(Runnable work) {
    try {
      work.run();
      cancellation.check();
    } catch (RuntimeException failure) {
      rollBack(failure);
      throw failure;
    }
    try {
      if (!isInGroupTransaction()) {
        uninterruptible().execute("commit");
      }
    } catch (RunFailure failure) {
      rollBack(failure);
      throw new CommitUnknown(failure);
    }
  }

  /** Runs a transaction that writes no commit record, so a failed commit is a plain failure. */
  public void atomically(Runnable work) {
    try {
      inTransaction(work);
    } catch (CommitUnknown e) {
      throw e.failure();
    }
  }

  private void rollBack(RuntimeException cause) {
    try {
      rollBack();
    } catch (RunFailure e) {
      // The transaction has already ended, or ends with the connection.
      cause.addSuppressed(e);
    }
  }

  /** Returns whether a group's transaction is open. All others are then only parts of it. */
  public final boolean isInGroupTransaction() {
    return executor.isInGroupTransaction();
  }

  public final void begin() {
    if (!isInGroupTransaction()) {
      execute("begin");
    }
  }

  public final void rollBack() {
    if (!isInGroupTransaction()) {
      uninterruptible().execute("rollback");
    }
  }
}
