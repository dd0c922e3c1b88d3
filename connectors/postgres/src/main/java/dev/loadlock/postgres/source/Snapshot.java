package dev.loadlock.postgres.source;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.Patience;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.sql.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** A session in one read-only, repeatable-read transaction. */
public final class Snapshot extends Session {
  /** For a connection that can be done without, and so must not queue behind a waiting ALTER. */
  static final String IMPATIENT = "set local lock_timeout = '1s'";

  static final String BEGIN = "begin isolation level repeatable read read only";

  private final Consumer<Session> adopt;

  private Snapshot(
      PostgresEndpoint endpoint, Patience patience, boolean showValues, Consumer<Session> adopt) {
    super(endpoint, endpoint.connect(), patience, showValues);
    this.adopt = adopt;
  }

  public static Snapshot open(PostgresEndpoint endpoint, Patience patience, boolean showValues) {
    return open(endpoint, patience, showValues, own -> {});
  }

  /** {@code adopt} may give each of its transactions a snapshot that another has exported. */
  public static Snapshot open(
      PostgresEndpoint endpoint, Patience patience, boolean showValues, Consumer<Session> adopt) {
    patience.cancellation().check();
    Snapshot snapshot = new Snapshot(endpoint, patience, showValues, adopt);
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
    return open(server, patience(), showValues());
  }

  private void begin() {
    execute(BEGIN + "; " + limits("local"));
    adopt.accept(this);
  }

  /** Whether the role may let other connections into this snapshot. */
  boolean canExport() {
    return holds("has_function_privilege('pg_export_snapshot()', 'execute')");
  }

  /** Gives up this snapshot and its locks for a newer one. */
  public void renew() {
    execute("rollback");
    begin();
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
}
