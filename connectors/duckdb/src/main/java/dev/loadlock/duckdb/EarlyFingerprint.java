package dev.loadlock.duckdb;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.ConnectedSession;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.duckdb.DuckDBConnection;

/** Hashes a stage's rows for undo on a connection of its own, while the run goes on. */
final class EarlyFingerprint implements AutoCloseable {
  /** Fewer are hashed in less time than a connection and a thread take. */
  static final long FEWEST_CELLS = 2_000_000;

  private static final String UNWANTED = "The fingerprint is no longer needed.";

  private final Cancellation stop = new Cancellation();
  private final Cancellation.Registration listening;
  private final CompletableFuture<Map<Long, BigInteger>> sumByCount;

  EarlyFingerprint(ConnectedSession run, String stage, List<Column> columns) {
    String hash =
        new Conditions(run.dialect(), columns)
            .hash("staged", columns.stream().map(Column::name).toList());
    String query =
        "select count(*), cast(coalesce(sum(%s), 0) as varchar) from %s staged"
            .formatted(hash, stage);
    listening = run.cancellation().onCancel(() -> stop.cancel(UNWANTED));
    sumByCount =
        CompletableFuture.supplyAsync(
            () -> take(run, query), work -> new Thread(work, "fingerprint").start());
  }

  private Map<Long, BigInteger> take(ConnectedSession run, String query) {
    try (Connection own = run.connection().unwrap(DuckDBConnection.class).duplicate()) {
      return new ConnectedSession(own, run.dialect(), stop, false)
          .list(query, row -> Map.of(row.getLong(1), new BigInteger(row.getString(2))))
          .get(0);
    } catch (SQLException | RunFailure e) {
      // The commit takes the fingerprint itself then, and reports any fault that lasts.
      return Map.of();
    }
  }

  /**
   * Waits for the sum, and returns it if it is of so many rows. A stage only ever loses rows, so
   * the same number means the same rows.
   */
  Optional<BigInteger> sumOfHashes(long rows) {
    return Optional.ofNullable(sumByCount.join().get(rows));
  }

  @Override
  public void close() {
    listening.close();
    stop.cancel(UNWANTED);
    sumByCount.join();
  }
}
