package dev.loadlock.postgres.source;

import dev.loadlock.core.run.KeptOpen;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.source.SurveyRequest;
import dev.loadlock.ports.targets.LockWait;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.sql.ResultReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.postgresql.jdbc.PgConnection;

/** A session in one read-only, repeatable-read transaction. */
public final class SourceSnapshot extends SourceSession {
  /** For a connection that can be done without, and so must not queue behind a waiting ALTER. */
  static final String IMPATIENT = "set local lock_timeout = '1s'";

  static final String BEGIN = "begin isolation level repeatable read read only";

  private final Consumer<SourceSession> adopt;
  private Optional<KeptOpen<Connection>> home = Optional.empty();
  private boolean isGuest;

  private SourceSnapshot(
      PostgresEndpoint endpoint,
      Connection connection,
      LockWait lockWait,
      boolean showValues,
      Consumer<SourceSession> adopt) {
    super(endpoint, connection, lockWait, showValues);
    this.adopt = adopt;
  }

  public static SourceSnapshot open(
      PostgresEndpoint endpoint, LockWait lockWait, boolean showValues) {
    return open(endpoint, lockWait, showValues, own -> {});
  }

  /** {@code adopt} may give each of its transactions a snapshot that another has exported. */
  public static SourceSnapshot open(
      PostgresEndpoint endpoint,
      LockWait lockWait,
      boolean showValues,
      Consumer<SourceSession> adopt) {
    lockWait.cancellation().check();
    return begun(
        new SourceSnapshot(
            endpoint, endpoint.connectForTransactions(), lockWait, showValues, adopt));
  }

  /** Opens a snapshot on the last run's connection if it still answers, and leaves it in turn. */
  static SourceSnapshot reusing(
      KeptOpen<Connection> spare,
      PostgresEndpoint endpoint,
      LockWait lockWait,
      boolean showValues,
      Consumer<SourceSession> adopt) {
    SourceSnapshot snapshot =
        spare
            .take()
            .flatMap(
                left -> resumed(new SourceSnapshot(endpoint, left, lockWait, showValues, adopt)))
            .orElseGet(() -> open(endpoint, lockWait, showValues, adopt));
    snapshot.home = Optional.of(spare);
    return snapshot;
  }

  private static Optional<SourceSnapshot> resumed(SourceSnapshot snapshot) {
    try {
      return Optional.of(begun(snapshot));
    } catch (RunFailure e) {
      return Optional.empty();
    }
  }

  private static SourceSnapshot begun(SourceSnapshot snapshot) {
    try {
      snapshot.begin();
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  /** Another connection, under the same run's cancellation. It has a snapshot of its own. */
  SourceSnapshot openAnother(PostgresEndpoint server) {
    return open(server, lockWait(), showValues());
  }

  /** Reads within another's open transaction, which it leaves as it found it. */
  public static SourceSnapshot inTransactionOf(
      Connection host, PostgresEndpoint endpoint, SurveyRequest request) {
    try {
      SourceSnapshot guest =
          new SourceSnapshot(
              endpoint,
              host.unwrap(PgConnection.class),
              new LockWait(request.lockTimeout(), request.cancellation()),
              request.showValues(),
              own -> {});
      guest.isGuest = true;
      guest.execute("savepoint guest");
      return begun(guest);
    } catch (SQLException e) {
      throw endpoint.explain(e, request.showValues());
    }
  }

  /** Runs a statement that writes only to temporary tables, and goes on in a newer snapshot. */
  void renewAfter(String statement) {
    String settings = PostgresEndpoint.spellingSettings("local");
    execute(
        String.join("; ", isGuest ? "rollback to reading" : "rollback; begin", settings, statement)
            + (isGuest ? "" : "; commit"));
    begin();
  }

  private void begin() {
    execute(
        String.join(
            "; ",
            isGuest ? "savepoint reading; set transaction read only" : BEGIN,
            limits("local"),
            PostgresEndpoint.spellingSettings("local")));
    adopt.accept(this);
  }

  /** Returns whether the role may let other connections into this snapshot. */
  boolean canExport() {
    return holds("has_function_privilege('pg_export_snapshot()', 'execute')");
  }

  /** Gives up this snapshot and its locks for a newer one. */
  public void renew() {
    execute("rollback");
    begin();
  }

  /** Acts as {@link #list}, but the snapshot survives a failure, which the caller must word. */
  <T> List<T> attempt(String sql, ResultReader<T> reader) throws SQLException {
    try {
      // The line ends any comment. Sent together, the three take one round trip.
      return query("savepoint attempt; " + sql + "\n; release attempt", reader);
    } catch (SQLException e) {
      if (explain(e).kind() == RunFailure.Kind.RETRYABLE) {
        throw explain(e);
      }
      execute("rollback to attempt; release attempt");
      throw e;
    }
  }

  @Override
  public void close() {
    if (isGuest) {
      leaveAfter("rollback to guest; release guest");
      return;
    }
    home.filter(KeptOpen::isKept).ifPresent(this::leaveIn);
    home = Optional.empty();
    super.close();
  }
}
