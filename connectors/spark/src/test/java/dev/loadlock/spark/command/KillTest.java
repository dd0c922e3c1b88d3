package dev.loadlock.spark.command;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.spark.SparkServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** SIGKILL for the real command or for an executor, in the middle of a replace. */
@Isolated
class KillTest {
  private static final int ROWS = 20_000;
  private static final String DATA = ".parquet";
  private static final String COMMIT = ".metadata.json";

  private Project project;
  private Path lake;
  // Each export has its number in every row, and is loaded by the run of that number.
  private int exported;
  private int published;

  @BeforeEach
  void loadOnce(@TempDir Path folder) throws Exception {
    project = new Project(folder);
    project.append("[sources.t]\nkind = 'files'\npath = 't.csv'\nchecks = { unique = ['id'] }");
    lake = project.addTarget(SparkServer.withExecutors());
    loadNext().document(0);
    published = exported;
  }

  private Project.Command loadNext() throws Exception {
    exported++;
    Files.writeString(
        project.folder().resolve("t.csv"),
        IntStream.range(0, ROWS)
            .mapToObj(id -> id + "," + exported + "\n")
            .collect(joining("", "id,export\n", "")));
    return project.start("load");
  }

  // Files.walk fails if a file goes while it looks.
  private static int count(File under, String suffix) {
    File[] entries = under.listFiles();
    return entries == null
        ? (under.getName().endsWith(suffix) ? 1 : 0)
        : Arrays.stream(entries).mapToInt(entry -> count(entry, suffix)).sum();
  }

  /** Starts a load, and returns when it has added so many files of a kind, or has ended. */
  private Project.Command loadUntil(int files, String suffix) throws Exception {
    int before = count(lake.toFile(), suffix);
    Project.Command load = loadNext();
    while (load.process().isAlive() && count(lake.toFile(), suffix) < before + files) {
      Thread.sleep(10);
    }
    return load;
  }

  /** The next command must say what became of the last run, and the table must agree. */
  private String settle() throws Exception {
    JsonNode run = project.run("runs", "show", "" + exported).at("/runs/0");
    String status = run.get("status").asText();
    if (status.equals("succeeded")) {
      published = exported;
      assertThat(run.at("/rows/published").asInt()).isEqualTo(ROWS);
    } else {
      assertThat(status).isEqualTo("failed");
      assertThat(run.get("error").asText()).contains("nothing was published");
    }
    assertThat(
            project
                .run("sql", "select export, count(*), count(distinct id) from raw.t group by 1")
                .get("rows"))
        .hasToString("[[%d,%d,%2$d]]".formatted(published, ROWS));
    return status;
  }

  private static Duration work(ProcessHandle executor) {
    return executor.info().totalCpuDuration().orElseThrow();
  }

  @Test
  void theTableIsOldOrNewAndTheNextCommandSaysWhich() throws Exception {
    Process client = loadUntil(1, DATA).process();
    assertThat(client.destroyForcibly().waitFor()).isEqualTo(137);
    assertThat(settle()).isEqualTo("failed");

    Map<ProcessHandle, Duration> before =
        SparkServer.executors().stream().collect(toMap(executor -> executor, KillTest::work));
    assertThat(before).hasSize(2);
    Project.Command load = loadUntil(1, DATA);
    ProcessHandle busiest =
        before.keySet().stream()
            .max(comparing(executor -> work(executor).minus(before.get(executor))))
            .orElseThrow();
    assertThat(busiest.destroyForcibly() && load.process().isAlive()).isTrue();
    // Spark repeats the lost task, unless the rows that it needs were lost with it.
    assertThat(load.status()).as(Files.readString(load.out())).isIn(0, 75);
    assertThat(settle()).isEqualTo(load.status() == 0 ? "succeeded" : "failed");

    loadNext().document(0);
    assertThat(settle()).isEqualTo("succeeded");
  }

  @Test
  @Tag("thorough")
  void theCommandMayBeKilledAfterAnyOfItsCommits() throws Exception {
    int commits = 0;
    do {
      Process client = loadUntil(++commits, COMMIT).process();
      assertThat(client.destroyForcibly().waitFor())
          .as("killed at commit %d", commits)
          .isEqualTo(137);
    } while (settle().equals("failed"));
    assertThat(commits).isGreaterThan(1);
  }
}
