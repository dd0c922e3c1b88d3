package dev.loadlock.spark.source.tables;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.spark.connect.ClusterSession;
import dev.loadlock.spark.connect.Remote;
import dev.loadlock.sql.sharing.JdbcAccess;
import dev.loadlock.sql.sharing.ReadPartition;
import dev.loadlock.sql.sharing.SharedTable;
import dev.loadlock.sql.sharing.TransientError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds out whether the cluster reaches the very server that was surveyed. */
record ReachabilityProbe(Remote remote, SharedTable table) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(.+\\.)?localhost\\.?|127(\\.\\d+){1,3}|0\\.0\\.0\\.0|\\[?[0:]*:0*1?]?");

  /** Why the cluster cannot read the table, as a clause. */
  Optional<String> obstacle(Cancellation cancellation) {
    JdbcAccess access = table.access();
    // Trying would offer the password to whatever listens on the cluster's own machines.
    if (meansAnotherMachine(access.host(), remote.address())) {
      return Optional.of(
          "on the cluster, %s is another machine; give the connection a host that both can reach"
              .formatted(access.host()));
    }
    if (travelsInTheClear(access, remote)) {
      return Optional.of(
          "the database's password would travel unencrypted to "
              + remote.address()
              + "; add ;use_ssl=true to remote");
    }
    ReadPartition probe = table.probe();
    List<String> obstacles = new ArrayList<>();
    try (ClusterSession cluster = remote.open(cancellation)) {
      cluster.recognise(
          words -> {
            Optional<String> reason = reason(access, words);
            reason.ifPresent(obstacles::add);
            return reason.map(RunFailure::new);
          });
      JdbcRows rows = new JdbcRows(cluster, access, List.of("bigint"));
      cluster.call(true, spark -> rows.of(List.of(probe)).collectAsList());
    } catch (RunFailure e) {
      if (obstacles.isEmpty()) {
        throw e;
      }
    }
    return obstacles.stream().findFirst();
  }

  /** Whether a host is this machine's name for itself, while the cluster is elsewhere. */
  static boolean meansAnotherMachine(String host, String remote) {
    return LOOPBACK.matcher(host).matches() && isElsewhere(remote);
  }

  static boolean travelsInTheClear(JdbcAccess access, Remote remote) {
    return access.properties().containsKey("password")
        && isElsewhere(remote.address())
        && !remote.usesTls();
  }

  private static boolean isElsewhere(String remote) {
    return !LOOPBACK.matcher(remote.replaceFirst("^sc://(.*?)(:\\d+)?$", "$1")).matches();
  }

  /** Empty if the failure is the cluster's own, which the local route would meet as well. */
  private Optional<String> reason(JdbcAccess access, String words) {
    if (words.contains("ClassNotFoundException: " + access.driverClass())) {
      return Optional.of(
          "the cluster lacks the JDBC driver; add " + access.driverArtifact() + " to its jars");
    }
    if (table.trouble(words).equals(Optional.of(TransientError.NO_SURVEY))) {
      return Optional.of(
          "the cluster reaches another server than Loadlock does at " + access.description());
    }
    return JdbcRows.driversWords(words)
        .map(said -> "the cluster cannot connect to " + access.description() + " (" + said + ")");
  }
}
