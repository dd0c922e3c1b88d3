package dev.loadlock.spark.connect;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.connect.SparkSession;
import org.apache.spark.sql.connect.client.RetryPolicy;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import scala.Option;

/** Opens sessions, and keeps a few between calls, since the server is slow to set one up. */
final class Sessions {
  private static final int MOST_IDLE = 4;
  // A server that restarts or times a session out forgets its settings.
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(20);
  // About 20 seconds. The client's own policy waits ten minutes for a server that is down.
  private static final int RETRIES = 5;
  private static final Deque<Idle> IDLE = new ArrayDeque<>();

  private record Idle(List<Object> place, SparkSession spark, long since) {}

  static {
    // The server would keep them for an hour.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> evict(0).forEach(Sessions::close)));
  }

  private Sessions() {}

  /** What no cluster's defaults may change. */
  static Map<String, String> required(String catalog) {
    return Map.ofEntries(
        Map.entry("spark.sql.defaultCatalog", catalog),
        Map.entry("spark.sql.catalog." + catalog + ".cache-enabled", "false"),
        Map.entry("spark.sql.ansi.enabled", "true"),
        Map.entry("spark.sql.storeAssignmentPolicy", "ANSI"),
        Map.entry("spark.sql.caseSensitive", "false"),
        Map.entry("spark.sql.session.timeZone", "UTC"),
        Map.entry("spark.sql.timestampType", "TIMESTAMP_NTZ"),
        Map.entry("spark.sql.sources.partitionOverwriteMode", "static"),
        Map.entry("spark.sql.variable.substitute", "false"),
        Map.entry("spark.sql.parser.escapedStringLiterals", "false"),
        Map.entry("spark.sql.parser.quotedRegexColumnNames", "false"),
        Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
        Map.entry("spark.sql.files.ignoreMissingFiles", "false"));
  }

  static SparkSession borrow(Remote remote, Cancellation cancellation) {
    evict(MOST_IDLE).forEach(Sessions::close);
    synchronized (IDLE) {
      for (Iterator<Idle> all = IDLE.iterator(); all.hasNext(); ) {
        Idle idle = all.next();
        if (idle.place().equals(place(remote))) {
          all.remove();
          return idle.spark();
        }
      }
    }
    cancellation.check();
    SparkSession spark = connect(remote, UUID.randomUUID().toString());
    try {
      remote.settings().forEach(spark.conf()::set);
      required(remote.catalog()).forEach(spark.conf()::set);
      refuseOtherCatalog(remote, spark);
      return spark;
    } catch (Exception e) {
      spark.releaseSessionOnClose_$eq(e instanceof RunFailure);
      close(spark);
      throw SparkFailures.explain(remote, e, true);
    }
  }

  /** Another kind would take a first load, and then could not branch it. */
  private static void refuseOtherCatalog(Remote remote, SparkSession spark) {
    String key = "spark.sql.catalog." + remote.catalog();
    if (!spark.conf().get(key, "").contains("iceberg")) {
      throw RunFailure.refused(
          "The cluster at %s has no Iceberg catalog named %s. Correct catalog, or set %s there to org.apache.iceberg.spark.SparkCatalog."
              .formatted(remote.address(), remote.catalog(), key));
    }
  }

  static void giveBack(Remote remote, SparkSession spark) {
    synchronized (IDLE) {
      IDLE.addFirst(new Idle(place(remote), spark, System.nanoTime()));
    }
  }

  static void end(Remote remote, String sessionId) {
    SparkSession spark = connect(remote, sessionId);
    try {
      spark.client().releaseSession();
    } catch (Exception e) {
      throw SparkFailures.explain(remote, e, true);
    } finally {
      spark.releaseSessionOnClose_$eq(false);
      close(spark);
    }
  }

  static void close(SparkSession spark) {
    try {
      spark.close();
    } catch (Exception e) {
      // The server ends it in time.
    }
  }

  private static List<Object> place(Remote remote) {
    return List.of(remote.url(), remote.catalog(), remote.settings());
  }

  private static List<SparkSession> evict(int keep) {
    List<SparkSession> evicted = new ArrayList<>();
    synchronized (IDLE) {
      while (!IDLE.isEmpty()
          && (IDLE.size() > keep
              || System.nanoTime() - IDLE.getLast().since() > LONGEST_IDLE.toNanos())) {
        evicted.add(IDLE.removeLast().spark());
      }
    }
    return evicted;
  }

  private static SparkSession connect(Remote remote, String sessionId) {
    ClientJvm.prepare();
    RetryPolicy usual = RetryPolicy.defaultPolicy();
    RetryPolicy brief =
        usual.copy(
            Option.apply(RETRIES),
            usual.initialBackoff(),
            usual.maxBackoff(),
            usual.backoffMultiplier(),
            usual.jitter(),
            usual.minJitterThreshold(),
            usual.canRetry(),
            usual.name(),
            usual.recognizeServerRetryDelay(),
            usual.maxServerRetryDelay());
    try {
      return new SparkSession(
          SparkConnectClient.builder()
              .userAgent("loadlock")
              .connectionString(remote.url())
              .sessionId(sessionId)
              .retryPolicy(brief)
              .build(),
          new AtomicLong());
    } catch (IllegalArgumentException e) {
      throw RunFailure.refused(
          "Spark's client refuses the parameters after " + remote.address() + ". Correct remote.");
    }
  }
}
