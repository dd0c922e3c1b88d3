package dev.loadlock.spark.rehearsal;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.table.TableName;
import dev.loadlock.spark.connect.ClientJvm;
import dev.loadlock.spark.connect.ClusterSession;
import dev.loadlock.spark.connect.Remote;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.sparkproject.io.grpc.Server;
import org.sparkproject.io.grpc.netty.NettyServerBuilder;

/**
 * Makes the kinds of call that a load makes, to a server in this process, since the build has no
 * cluster. An archive of what that loads halves the client's start-up time.
 */
final class Rehearsal {
  private static final String HOST = "127.0.0.1";

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    ClientJvm.prepare();
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new CannedAnswers())
            .build()
            .start();
    Remote remote =
        new Remote(
            "sc://" + HOST + ":" + server.getPort(), "lake", Map.of(), UnaryOperator.identity());
    try (ClusterSession cluster = remote.open(new Cancellation())) {
      cluster.retire();
      cluster.columnsOf(new TableName("raw", "t"));
      cluster.columnsOf(new TableName("raw", CannedAnswers.MISSING));
      String view =
          cluster.view(
              cluster.call(
                  true,
                  spark ->
                      spark.read().parquet("t").select(col("n").cast("string"), lit(1).as("m"))));
      cluster.sql(true).list("table " + view, row -> row.getString(1));
      cluster.call(true, spark -> spark.sql("table t").collectAsList());
    } finally {
      server.shutdownNow();
    }
  }
}
