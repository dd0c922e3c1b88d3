package dev.loadlock.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewTest {
  private Sandbox box;

  @BeforeEach
  void loadTenRows(@TempDir Path folder) {
    box = new Sandbox(folder);
    box.source("checks = { unique = ['id'] }");
    box.ids(10);
    box.oneRun(0, "load");
  }

  @Test
  void aBlockedRunIsInspectedApprovedAndUndone() throws IOException {
    box.write("t.csv", "id,v\n0,v0\n1,\"\u001b[31m\"\n50,\n");
    box.oneRun(3, "load", "--date", "2026-03-05");
    JsonNode inspection = box.json(0, "inspect", "2");
    assertThat(
            Stream.of("added", "changed", "removed", "approvable")
                .map(field -> inspection.get(field).asText()))
        .containsExactly("1", "1", "8", "true");
    assertThat(inspection.at("/samples/added/0").toString())
        .isEqualTo("{\"id\":\"50\",\"v\":null}");
    assertThat(box.run("inspect", "2").out())
        .contains("would add 1 row, change 1 and remove 8", "v1 → \\x1b[31m", "loadlock approve 2")
        .doesNotContain("\u001b");

    Files.delete(box.folder.resolve("t.csv"));
    assertThat(box.refused("approve", "2", "--reason", " "))
        .containsExactly("Give a reason, for the record.");
    JsonNode approval = box.oneRun(0, "approve", "2", "--reason", "expected");
    assertThat(approval.at("/parameters/approval_of").asInt()).isEqualTo(2);
    assertThat(box.count("raw.t")).isEqualTo(3);
    JsonNode entry = box.json(0, "guards", "history", "t").at("/entries/0");
    assertThat(Stream.of("kind", "actor", "summary").map(field -> entry.get(field).asText()))
        .containsExactly("approved", "etl", "Run #2 for 2026-03-05: expected");
    assertThat(box.refused("approve", "2", "--reason", "again").get(0))
        .contains("already been approved");

    assertThat(box.refused("undo", "1").get(0))
        .contains("Run 1 cannot be undone. Run 3 has published");
    assertThat(box.oneRun(0, "undo", "3").get("trigger").asText()).isEqualTo("undo");
    assertThat(box.count("raw.t")).isEqualTo(10);
    assertThat(box.refused("undo", "4").get(0)).contains("It is an undo itself");
    assertThat(box.run("runs", "list").out())
        .contains(
            "undoes run 3",
            "approves run 2, undone",
            "guards.delete_ratio, for 2026-03-05, approved");
  }

  @Test
  void aRefusalSaysWhyAndStartsNoRun() {
    assertThat(box.refused("inspect", "1").get(0)).contains("No guard stopped it");
    box.ids(1);
    box.oneRun(3, "load");
    box.oneRun(0, "discard", "2");
    assertThat(box.refused("approve", "2", "--reason", "x").get(0))
        .contains("discarded", "loadlock runs restart 2");
    assertThat(box.refused("undo", "2").get(0)).contains("published nothing");
    box.oneRun(3, "runs", "restart", "2");
    box.ids(11);
    box.oneRun(0, "load");
    assertThat(box.refused("approve", "2", "--reason", "x").get(0))
        .contains("raw.t has changed since");
    assertThat(
            box.refused("purge", "t", "--where", "id = 1; drop table raw.t", "--reason", "x")
                .get(0))
        .contains("outside quotes");
    assertThat(box.refused("purge", "t", "--where", "di = 1", "--reason", "x").get(0))
        .contains("cannot be used on raw.t");
    assertThat(box.json(0, "runs", "list").get("runs")).hasSize(3);
  }

  @Test
  void offendingRowsStayWithTheRunUntilAPurge() throws IOException {
    box.source("checks = { unique = ['v'] }");
    box.write(
        "t.csv",
        "id,v\n"
            + IntStream.range(0, 1_200)
                .mapToObj(id -> id + ",someone@example.com\n")
                .collect(joining()));
    assertThat(box.oneRun(3, "load").get("error").asText()).contains("someone@example.com");
    assertThat(box.json(0, "inspect", "2").at("/samples/offending")).hasSize(1_000);
    assertThat(box.run("inspect", "2").out())
        .contains("Offending rows (20 of 1,200)", "checks.unique: (v) is repeated");
    assertThat(box.refused("approve", "2", "--reason", "x").get(0)).contains("A check failed");
    box.write("t.csv", "id,v\nsomeone@example.org,a\n");
    box.source("columns = { id = 'bigint' }");
    assertThat(box.oneRun(1, "load").get("error").asText()).contains("someone@example.org");

    box.oneRun(0, "purge", "t", "--where", "id = 3", "--reason", "request 9");
    assertThat(box.count("raw.t")).isEqualTo(9);
    assertThat(box.json(0, "inspect", "2").at("/samples/offending")).isEmpty();
    assertThat(box.oneRun(0, "runs", "show", "2").get("error").asText())
        .contains("1 repeated key of (v): ([erased])");
    assertThat(
            Files.readString(box.folder.resolve(".loadlock/state.db"), StandardCharsets.ISO_8859_1))
        .contains("request 9")
        .doesNotContain("someone@");
  }

  @Test
  void aDiscoveredTableIsUndoneWhileItsSourceIsGone() throws IOException {
    box.oneRun(0, "copy", "t.csv", "source.duckdb", "--table", "main.People");
    box.write(
        "loadlock.toml",
        "connections.app = { kind = 'duckdb', database = 'source.duckdb' }\nsources.app = { kind = 'duckdb', connection = 'app' }");
    box.oneRun(0, "load");
    Files.delete(box.folder.resolve("source.duckdb"));
    box.oneRun(0, "purge", "app__people", "--where", "id < 4", "--reason", "x");
    assertThat(box.count("raw.app__people")).isEqualTo(6);
    assertThat(box.oneRun(0, "undo", "3").at("/rows/would_remove").asInt()).isEqualTo(6);
  }

  @Test
  void anApprovalReleasesItsWorkflow() {
    box.source("[workflows.nightly]", "schedule = '0 2 * * *'", "run = ['t']");
    box.ids(1);
    box.json(3, "workflows", "tick", "--now", "2026-03-05T03:00:00Z");
    box.json(4, "workflows", "tick", "--now", "2026-03-06T03:00:00Z");
    box.oneRun(0, "approve", "2", "--reason", "expected");
    box.oneRun(0, "workflows", "tick", "--now", "2026-03-06T03:00:00Z");
  }

  @Test
  void wrongSettingsAreNamed() {
    box.source("keep_blocked = 7", "undo = { runs = 0, kept = '1d' }");
    assertThat(String.join("\n", box.refused("plan")))
        .contains(
            "keep_blocked must be false, or a length of time",
            "undo.runs must be a whole number from 1",
            "the nearest valid key is keep");
  }
}
