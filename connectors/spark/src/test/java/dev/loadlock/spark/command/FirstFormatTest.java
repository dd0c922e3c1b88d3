package dev.loadlock.spark.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.spark.SparkServer;
import dev.loadlock.testkit.StoredProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg tables and ledgers that the first release wrote. */
class FirstFormatTest {
  @Test
  void theyGoOnWorking(@TempDir Path folder) throws Exception {
    StoredProject stored =
        StoredProject.unpack(
            1, StoredProject.Target.SPARK, folder, () -> SparkServer.shared().remote().url());
    Project project = new Project(folder);
    project.run("approve", StoredProject.BLOCKED_PRICES, "--reason", "a sale");
    project.run("undo", StoredProject.SECOND_EVENTS);
    stored.addOrder(4);
    project.run("load", "orders", "events", "order_dimension");
    assertThat(
            project
                .run(
                    "sql",
                    "select (select count(*) from raw.prices) p, (select sum(id) from raw.orders) o, (select sum(id) from raw.events) e, (select count(*) from mart.dim_order_history) h")
                .at("/rows/0"))
        .hasToString("[1,10,10,9]");
  }
}
