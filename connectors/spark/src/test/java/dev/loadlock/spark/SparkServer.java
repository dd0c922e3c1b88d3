package dev.loadlock.spark;

import static java.util.Objects.requireNonNull;

import dev.loadlock.spark.connect.Remote;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A Spark Connect server on a loopback port, which the tests of one JVM share. */
public final class SparkServer {
  private final String url = requireNonNull(System.getenv("LOADLOCK_TEST_SPARK"));
  private static final SparkServer SHARED = new SparkServer();

  private SparkServer() {}

  public static SparkServer shared() {
    return SHARED;
  }

  /** The server's own catalog. */
  public Remote remote() {
    return new Remote(url, "lake", Map.of(), UnaryOperator.identity());
  }

  /** The lines under {@code [connections.NAME]}, for a catalog of its own in an empty folder. */
  public String connectionSettings(Path folder) {
    String catalog = "'spark.sql.catalog.own";
    return String.join(
        "\n",
        "kind = 'spark'",
        "remote = '" + url + "'",
        "catalog = 'own'",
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
