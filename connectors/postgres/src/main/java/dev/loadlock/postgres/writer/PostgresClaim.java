package dev.loadlock.postgres.writer;

import dev.loadlock.core.checkpoint.StoredCursor;
import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.history.RunHistory;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.capture.PositionKeeper;
import dev.loadlock.ports.targets.Claim;
import dev.loadlock.ports.targets.KeptRows;
import dev.loadlock.ports.targets.StageRequest;
import dev.loadlock.ports.targets.StoredRows;
import dev.loadlock.ports.targets.TableSize;
import dev.loadlock.sql.ClaimedTable;
import dev.loadlock.sql.ConnectedSession;
import dev.loadlock.sql.SqlStage;
import dev.loadlock.sql.SqlStoredRows;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/** A connection that holds a table's advisory lock. Whatever ends the one ends the other. */
record PostgresClaim(
    ConnectedSession session,
    ClaimedTable claimed,
    Duration lockTimeout,
    StageTables scratch,
    Map<String, String> engineSettings)
    implements Claim, PositionKeeper {
  // A small run must not pay for a scan of a large table.
  private static final long MOST_ROWS_TO_COUNT = 1_000_000;

  @Override
  public TableState state() {
    return claimed.state();
  }

  @Override
  public RunHistory past(Optional<String> sourceSystem, LocalDate date) {
    return claimed.past(session, sourceSystem, date);
  }

  @Override
  public SqlStage stage(StageRequest request) {
    if (!claimed.state().exists()) {
      new PostgresCatalog(session).createSchema(claimed.table().schema());
    }
    ConnectedSession staging = session.showingValues(request.showValues());
    return new PostgresStage(
            claimed,
            new PostgresWorkbench(staging, new StageTables(staging, claimed.table())),
            request,
            lockTimeout,
            engineSettings)
        .filled();
  }

  @Override
  public TableSize size() {
    long estimate = new PostgresCatalog(session).estimateRows(claimed.table());
    return estimate > MOST_ROWS_TO_COUNT ? new TableSize(estimate, false) : claimed.count(session);
  }

  @Override
  public void keep(StoredCursor position, CommitRecord record) {
    claimed.moveCursor(session, position, record);
  }

  @Override
  public StoredRows storedRows() {
    return new SqlStoredRows(session, claimed) {
      @Override
      public long count() {
        return claimed.count(session).rows();
      }
    };
  }

  @Override
  public Optional<KeptRows> kept() {
    return Optional.of(new PostgresKeptRows(this));
  }

  @Override
  public void close() {
    try {
      scratch.dropAll();
      // A closed connection's locks go a moment later, too late for a run that does not wait.
      session.uninterruptible().execute("select pg_advisory_unlock_all()");
    } catch (RunFailure e) {
      // The locks go with the connection.
    }
    disconnect(session);
  }

  static void disconnect(ConnectedSession session) {
    try {
      session.connection().close();
    } catch (SQLException e) {
      // It is already broken. Failing here would hide how the work itself ended.
    }
  }
}
