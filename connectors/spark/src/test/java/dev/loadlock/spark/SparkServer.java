package dev.loadlock.spark;

import dev.loadlock.spark.connect.Remote;
import dev.loadlock.testkit.SparkCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Spark Connect server on a loopback port, which the tests of one JVM share. To spare its start,
 * LOADLOCK_TEST_SPARK may name one that is running.
 */
public final class SparkServer {
  // Tests have few rows and a short life, so planning and compiling would cost more than they save.
  private static final String JVM =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";
  private static final List<String> FOR_FEW_ROWS =
      List.of(
          "spark.driver.extraJavaOptions=-Xms1g " + JVM,
          "spark.executor.extraJavaOptions=-Xms256m " + JVM,
          "spark.default.parallelism=1",
          "spark.locality.wait=0",
          "spark.sql.adaptive.enabled=false",
          "spark.sql.artifact.isolation.enabled=false",
          "spark.sql.codegen.factoryMode=NO_CODEGEN",
          "spark.sql.codegen.wholeStage=false",
          "spark.sql.constraintPropagation.enabled=false",
          "spark.sql.dataFrameQueryContext.enabled=false",
          "spark.sql.leafNodeDefaultParallelism=1",
          "spark.sql.maxPlanStringLength=100",
          "spark.sql.shuffle.partitions=1",
          "spark.sql.subexpressionElimination.enabled=false",
          "spark.sql.ui.explainMode=simple",
          "spark.sql.ui.retainedExecutions=1",
          "spark.ui.retainedJobs=1",
          "spark.ui.retainedStages=1",
          "spark.log.level=ERROR");

  private static @Nullable SparkCluster cluster;

  private final String url;

  private SparkServer(String url) {
    this.url = url;
  }

  public static SparkServer shared() {
    String running = System.getenv("LOADLOCK_TEST_SPARK");
    return running == null || running.isEmpty() ? withExecutors() : new SparkServer(running);
  }

  /** The server that this JVM starts, whatever LOADLOCK_TEST_SPARK says. */
  public static SparkServer withExecutors() {
    return new SparkServer(cluster().address());
  }

  /** Those of {@link #withExecutors}. A test that kills one must be {@code @Isolated}. */
  public static List<ProcessHandle> executors() {
    return cluster().executors();
  }

  private static synchronized SparkCluster cluster() {
    if (cluster == null) {
      cluster = SparkCluster.start(FOR_FEW_ROWS);
    }
    return cluster;
  }

  /** The server's own catalog. */
  public Remote remote() {
    return new Remote(url, SparkCluster.CATALOG, Map.of(), UnaryOperator.identity());
  }

  /** The lines under {@code [connections.NAME]}, for a catalog of its own in an empty folder. */
  public String connectionSettings(Path folder) {
    String catalog = "'spark.sql.catalog.own";
    return String.join(
        "\n",
        "kind = 'spark'",
        "remote = '" + url + "'",
        "catalog = 'own'",
        "allow_rewrites = true",
        "spark_conf." + catalog + "' = 'org.apache.iceberg.spark.SparkCatalog'",
        "spark_conf." + catalog + ".type' = 'jdbc'",
        "spark_conf." + catalog + ".jdbc.schema-version' = 'V1'",
        "spark_conf."
            + catalog
            + ".uri' = 'jdbc:sqlite:"
            + folder.resolve("catalog.db")
            + "?busy_timeout=30000&synchronous=off'",
        "spark_conf." + catalog + ".warehouse' = '" + folder.resolve("tables") + "'");
  }
}
