package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.api.Check;
import dev.loadlock.api.Loadlock;
import dev.loadlock.api.Outcome;
import dev.loadlock.api.Rows;
import dev.loadlock.api.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What commands and the console do with the runs of a table that only Java code declares. */
class JavaTablesTest {
  @TempDir Path folder;

  private static Table ids(int count) {
    return Table.ofMaps(
        "users", Rows.ofStream(() -> IntStream.range(0, count).mapToObj(id -> Map.of("id", id))));
  }

  @Test
  void everyCommandThatABlockOffersWorksWithoutAProject() {
    Path data = folder.resolve("data");
    Loadlock loadlock = Loadlock.duckDb(data.resolve("w.duckdb"));
    loadlock.run(ids(10)).orThrow();
    List<String> offered =
        Pattern.compile("(?m)(?<= loadlock ).*$")
            .matcher(loadlock.run(ids(2)).message())
            .results()
            .map(MatchResult::group)
            .toList();
    Sandbox box = new Sandbox(data);
    assertThat(box.refused("runs", "restart", "2").get(0))
        .contains("from a Java program", "loadlock approve 2");
    assertThat(box.refused("runs", "rerun", "2", "--skip-guards").get(0))
        .contains("RunOptions.skipGuards");

    assertThat(offered).hasSize(2);
    offered.forEach(command -> new Sandbox(folder).json(0, command.split(" ")));
    assertThat(box.count("raw.users")).isEqualTo(2);
    box.oneRun(0, "undo", "3");
    box.oneRun(0, "purge", "users", "--where", "id = 1", "--reason", "asked");
    assertThat(box.count("raw.users")).isEqualTo(9);
    assertThat(box.json(0, "runs", "list", "users").get("runs")).hasSize(5);

    box.json(0, "guards", "set", "users", "--delete-ratio", "90%");
    assertThat(loadlock.run(ids(2))).isInstanceOf(Outcome.Published.class);
  }

  @Test
  void aProjectsConsoleOffersOnlyWhatNeedsNoRows() {
    Sandbox box = new Sandbox(folder);
    box.source();
    Loadlock loadlock = Loadlock.project(folder);
    loadlock.run(ids(10)).orThrow();
    loadlock.run(ids(2));
    loadlock.run(ids(10).checks(Check.atMost("id", 8)));
    assertThat(box.run("inspect", "3").all()).contains("Java program").doesNotContain("restart");
    assertThat(box.refused("load", "users").get(0)).contains("Java program");

    box.input = "a long enough password\n";
    box.json(0, "users", "add", "ana", "--grant", "admin", "--password-stdin");
    try (Served server = new Served(box)) {
      ConsoleSession ana = ConsoleSession.of(server, "ana", "a long enough password");
      assertThat(ana.call("GET /runs").body()).contains("users", "/runs/2");
      assertThat(ana.call("GET /runs/2").body())
          .contains("/runs/2/dismiss")
          .doesNotContain("/runs/2/restart", "/runs/2/rerun");
      assertThat(ana.call("GET /runs/2/inspection").body()).contains("/runs/2/approve");
      assertThat(ana.call("GET /runs/3/inspection").body()).doesNotContain("restart");
    }
    box.oneRun(0, "approve", "2", "--reason", "eight left");
    assertThat(box.count("raw.users")).isEqualTo(2);
  }
}
