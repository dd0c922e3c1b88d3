package dev.loadlock.spark.target;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.spark.connect.ClusterSession;
import dev.loadlock.spark.iceberg.IcebergTable;
import dev.loadlock.spark.ledger.Route;
import dev.loadlock.spark.ledger.Standing;
import dev.loadlock.spark.ledger.TableLedger;
import dev.loadlock.spark.ledger.Version;
import java.time.Duration;
import java.util.List;

/** Finds what an attempt committed, and sees to it that it commits nothing more. */
record Settlement(ClusterSession cluster, String attemptId) {
  // A statement that is told to stop may be in the middle of its commit.
  private static final Duration LAST_COMMIT = Duration.ofSeconds(3);

  List<CommitRecord> commits() {
    return TableLedger.all(cluster)
        .filter(
            ledger ->
                ledger.versions().stream()
                    .anyMatch(version -> !version.journal().of(attemptId).isEmpty()))
        .findFirst()
        .map(ledger -> settle(new IcebergTable(cluster, ledger.table())))
        .orElse(List.of());
  }

  private List<CommitRecord> settle(IcebergTable table) {
    Standing standing = Standing.read(table);
    List<Version> open = open(standing);
    if (!open.isEmpty()) {
      open.forEach(version -> stop(table, version.route()));
      standing = Standing.read(table);
      open = open(standing);
      String snapshot = standing.sight().snapshot();
      if (standing.contents().isAdrift()
          && !open.isEmpty()
          && open.stream().noneMatch(version -> version.route().base().equals(snapshot))) {
        throw new RunFailure("The snapshots of " + table.name() + " that would tell have expired.");
      }
      for (Version version : open) {
        Publication.abandon(table, standing.ledger(), version);
      }
    }
    try {
      SparkClaim.finish(cluster, standing);
    } catch (RunFailure e) {
      // The commit stands all the same, and the table's next run reports what keeps it from
      // finishing.
    }
    return standing.journal().of(attemptId);
  }

  private List<Version> open(Standing standing) {
    return standing.ledger().versions().stream()
        .filter(
            version ->
                version.record().attemptId().equals(attemptId) && !standing.isCommitted(version))
        .toList();
  }

  /** The server goes on with a statement whose client has died. */
  private void stop(IcebergTable table, Route route) {
    switch (route.way()) {
      case FAST_FORWARD, RESET, CREATE -> new Copies(table).drop(route.work());
      case REWRITE, DROP, NOTE -> {
        if (!route.session().equals(cluster.id())) {
          cluster.remote().end(route.session());
          cluster.cancellation().sleep(LAST_COMMIT);
        }
      }
    }
  }
}
