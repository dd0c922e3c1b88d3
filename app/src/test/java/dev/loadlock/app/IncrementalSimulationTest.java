package dev.loadlock.app;

import static dev.loadlock.app.SourceApp.APPEND;
import static dev.loadlock.app.SourceApp.DELETE_INSERT;
import static dev.loadlock.app.SourceApp.MERGE;
import static dev.loadlock.app.SourceApp.REPLACE_KEY;
import static dev.loadlock.app.SourceApp.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded histories of one table: writers that commit out of order, edits of the settings, runs
 * whose connections are killed, and edits of the target. Whenever a run succeeds, the table must
 * equal the source; a run that fails must say how to go on, and that command must work.
 */
class IncrementalSimulationTest {
  private static final List<String> STRATEGIES =
      List.of(APPEND, MERGE + "\non_source_delete = 'delete'", MERGE, DELETE_INSERT, REPLACE_KEY);
  private static final int STEPS = 60;

  @TempDir Path folder;
  private final List<Connection> writers = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private Random random;
  private SourceApp app;
  private String strategy;
  private int where;
  private boolean excludes;
  private String columns = "id, v";

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void theTableEqualsItsSourceOrTheRunSaysWhyNot(int seed) throws Exception {
    simulate(seed);
  }

  @ParameterizedTest
  @Tag("thorough")
  @MethodSource("manySeeds")
  void alsoInManyMoreHistories(int seed) throws Exception {
    simulate(seed);
  }

  static IntStream manySeeds() {
    return IntStream.range(5, 65);
  }

  private void simulate(int seed) throws Exception {
    random = new Random(seed);
    app =
        new SourceApp(
            folder,
            seed % 2 == 0 ? CapturedApp.Into.DUCKDB : CapturedApp.Into.POSTGRES,
            TABLE + "insert into o (v) select i from generate_series(1, 12) i");
    strategy = STRATEGIES.get(seed % STRATEGIES.size());
    configure();
    try {
      load();
      for (int step = 0; step < STEPS; step++) {
        step();
      }
      while (!writers.isEmpty()) {
        endWriter();
      }
      load();
      assertThat(app.verify(0)).isEqualTo("0 0 0");

    } catch (AssertionError e) {
      throw new AssertionError("After " + String.join("\n", history), e);
    } finally {
      for (Connection writer : writers) {
        writer.close();
      }
    }
  }

  private void step() throws Exception {
    int choice = random.nextInt(20);
    if (choice < 3) {
      writers.add(
          app.begin(
              noted(
                  random.nextInt(4) == 0 ? "select 'a transaction that writes later'" : insert())));
    } else if (choice < 6 && !writers.isEmpty()) {
      endWriter();
    } else if (choice < 10) {
      app.sql(noted(change()));
    } else if (choice == 10) {
      editSettings();
    } else if (choice == 11) {
      editByHand();
    } else if (choice == 12) {
      kill();
    } else {
      load();
    }
  }

  private String insert() {
    return random.nextInt(12) == 0
        ? "insert into o (v, at) values ('future', '2162-01-01')"
        : "insert into o (v) select md5(i || '%d') from generate_series(1, %d) i"
            .formatted(random.nextInt(), 1 + random.nextInt(3));
  }

  /** Only changes that the strategy promises to follow. */
  private String change() {
    String row =
        " where id = (select id from o order by md5(id || '%d') limit 1)"
            .formatted(random.nextInt());
    if (strategy.contains("on_source_delete") && random.nextInt(3) == 0) {
      return "delete from o" + row;
    }
    return strategy.contains("_key") && random.nextBoolean()
        ? "update o set v = v || '+', at = now()" + row
        : insert();
  }

  private void endWriter() throws SQLException {
    try (Connection writer = writers.remove(random.nextInt(writers.size()))) {
      SourceApp.execute(writer, insert());
      if (random.nextInt(5) > 0) {
        noted("a writer commits");
        writer.commit();
      }
    }
  }

  private void editSettings() {
    switch (random.nextInt(4)) {
      case 0 -> where = random.nextInt(3) * 2;
      case 1 -> excludes = !excludes;
      case 2 -> {
        // Changes that wait for the next run were made under the old strategy's promises.
        load();
        strategy = STRATEGIES.get(random.nextInt(STRATEGIES.size()));
      }
      default -> {
        if (writers.isEmpty()) {
          String column = "c" + history.size();
          app.sql(noted("alter table o add column " + column + " int default 7"));
          columns += ", " + column;
        }
      }
    }
    configure();
  }

  private void configure() {
    app.configure(
        noted(strategy),
        noted(where == 0 ? "" : "where = 'id > " + where + "'"),
        noted(excludes ? "exclude_columns = ['v']" : ""),
        strategy.equals(APPEND) ? "batch_size = 4" : "");
  }

  private void editByHand() throws SQLException {
    switch (random.nextInt(3)) {
      case 0 -> editTarget("truncate table raw.t");
      case 1 ->
          editTarget("drop table if exists raw.backup; create table raw.backup as table raw.t");
      default -> {
        if (history.stream().anyMatch(line -> line.contains("raw.backup"))) {
          editTarget("drop table raw.t; create table raw.t as table raw.backup");
        }
      }
    }
  }

  private void editTarget(String script) throws SQLException {
    app.editTarget(noted(script));
  }

  /** Ends the run's sessions at some moment, on the source and on a PostgreSQL target. */
  private void kill() throws Exception {
    CompletableFuture<Sandbox.Result> run =
        CompletableFuture.supplyAsync(() -> app.box.run("load"));
    Thread.sleep(random.nextInt(250));
    app.killLoaders();
    noted("a run is killed, and exits " + run.get().status());
  }

  private void load() {
    Sandbox.Result result = app.box.run("load", "--json");
    JsonNode run = Sandbox.parse(result.out()).at("/runs/0");
    noted("load: " + run.get("error") + " " + run.get("warnings"));
    if (result.status() == 3) {
      app.box.oneRun(
          0,
          "runs",
          "rerun",
          run.get("id").asText(),
          run.get("blocked_by").toString().contains("guards.")
              ? "--skip-guards"
              : "--accept-drift");
    } else if (result.status() != 0) {
      assertThat(run.get("error").asText()).contains("loadlock verify t --repair");
      app.box.oneRun(0, "verify", "t", "--repair", "--skip-guards");
    }
    String compared = excludes ? columns.replace(", v", "") : columns;
    assertThat(app.loaded(compared))
        .isEqualTo(
            app
                .sql("select concat_ws(',', %s) from o where id > %d".formatted(compared, where))
                .stream()
                .sorted()
                .toList());
  }

  private String noted(String event) {
    history.add(event);
    return event;
  }
}
