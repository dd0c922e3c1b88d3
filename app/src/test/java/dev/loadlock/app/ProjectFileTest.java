package dev.loadlock.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectFileTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
    box.ids(3);
  }

  @Test
  void allProblemsComeTogetherWithFileAndLine() {
    box.source("write_stratgy = 'append'", "retries = -1", "where = '${ENV:NOT_SET}'");
    box.write(
        "sources/more.toml", "[sources.u]\nkind = 'files'\n\nguards = { delete_ratio = 50 }\n");
    assertThat(box.refused("load"))
        .containsExactly(
            "loadlock.toml:4: sources.t.write_stratgy is an unknown key; the nearest valid key is write_strategy",
            "loadlock.toml:5: sources.t.retries must be a whole number from 0 to 100",
            "loadlock.toml:6: sources.t.where uses the environment variable NOT_SET, which is not set",
            "sources/more.toml:1: sources.u.path is missing; add path = \"exports/prices.csv\"",
            "sources/more.toml:4: sources.u.guards.delete_ratio must be a whole percentage from \"0%\" to \"100%\", a mode with a limit such as \"warn:10%\", true, false or \"warn\"");
    assertThat(box.folder.resolve("warehouse.duckdb")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          checks = {}                                                    | checks is empty
          checks = { unique = [] }                                       | unique is empty
          checks = { not_null = ['nowhere'] }                            | nowhere, which is not loaded
          exclude_columns = ['v']; checks = { unique = ['V'] }           | exclude_columns leaves it out
          write_strategy = 'append'; checks = { min_rows = 1 }           | min_rows goes only with replace
          write_strategy = 'append'; checks = { max_row_drop = '5%' }    | max_row_drop goes only with replace
          checks = { max_row_drop = '12.5%' }                            | whole percentage
          checks = { max_row_drop = '101%' }                             | whole percentage
          checks = { unique = ['id'], warn = ['min_rows'] }              | does not set
          write_strategy = 'append'; guards = { empty_source = true }    | append has no guards
          write_strategy = 'merge'                                       | unique_key is missing
          write_strategy = 'delete_insert'                               | cursor_column or a replace_key
          write_strategy = 'upsert'                                      | "merge" or "delete_insert"
          cursor_column = 'id'                                           | does not go with replace
          write_strategy = 'append'; lookback = '3d'                     | needs a cursor_column
          write_strategy = 'append'; cursor_column = 'v'; batch_size = 5 | does not suit
          columns = { id = 'number' }                                    | decimal(p,s)
          columns = { idd = 'text' }                                     | the nearest is id
          where = 'id >'                                                 | where must be one SQL condition
          target = 'other'                                               | must be "warehouse"
          name = '_loadlock_x'                                           | does not start with _loadlock
          [sources.u]; kind = 'files'; path = 't.csv'; name = 'T'        | give one another name
          [sources.u]; kind = 'ftp'; host = 'x'                          | sources.u.kind must be
          timeout = = 5                                                  | loadlock.toml:4: this is not valid TOML
          """)
  void planRefuses(String settings, String reason) {
    box.source(settings.split("; "));
    assertThat(box.refused("plan")).singleElement().asString().contains(reason);
  }

  @Test
  void aProblemThatOnlyTheSourceShowsFailsThatLoadAlone() {
    box.source(
        "checks = { unique = ['nowhere'] }", "[sources.Good]", "kind = 'files'", "path = 't.csv'");
    assertThat(box.json(1, "load").findValuesAsText("status"))
        .containsExactly("failed", "succeeded");
    assertThat(box.count("raw.good")).isEqualTo(3);
  }

  @Test
  void anUnsetVariableStopsOnlyTheCommandsThatUseIt() {
    box.source("[sources.u]", "kind = 'files'", "path = '${ENV:EXPORTS}/t.csv'");
    box.oneRun(0, "load", "t");
    box.oneRun(0, "runs", "list");
    assertThat(box.refused("load")).singleElement().asString().contains("EXPORTS");
    box.environment.put("EXPORTS", box.folder.toString());
    box.oneRun(0, "load", "u");
  }

  @Test
  void aSecretReachesNeitherTheOutputNorTheRunLog() throws IOException {
    box.environment.put("TENANT", "hunter2secret");
    box.source("where = \"id = '${ENV:TENANT}'\"");
    Sandbox.Result result = box.run("load", "--verbose");
    assertThat(result.all()).contains("${ENV:TENANT}").doesNotContain("hunter2secret");
    assertThat(new String(Files.readAllBytes(box.folder.resolve(".loadlock/state.db")), UTF_8))
        .doesNotContain("hunter2secret");
  }

  @Test
  void severalTargetsNeedAChoice() {
    String targets =
        """
        [connections]
        a = { kind = 'duckdb', database = 'a.duckdb' }
        b = { kind = 'duckdb', database = 'data/b.duckdb' }
        [targets]
        a = { connection = 'a' }
        b = { connection = 'b', loader_schema = 'lake' }
        """;
    box.source(targets);
    assertThat(box.refused("load")).singleElement().asString().contains("default_target");
    box.source("target = 'b'", targets);
    assertThat(box.oneRun(0, "load").get("table").asText()).isEqualTo("lake.t");
    assertThat(box.refused("sql", "select 1")).singleElement().asString().contains("--target");
    assertThat(
            box.json(0, "sql", "select count(*) from lake.t", "--target", "b")
                .at("/rows/0/0")
                .asInt())
        .isEqualTo(3);
  }

  @Test
  void planShowsTheLoadAndCreatesNoTable() {
    box.source("checks = { unique = ['ID'] }", "guards = { delete_ratio = '30%' }");
    JsonNode plan = box.json(0, "plan").at("/loads/0");
    assertThat(plan.get("columns").findValuesAsText("type")).containsExactly("bigint", "text");
    assertThat(plan.get("checks")).hasToString("{\"unique\":[\"id\"]}");
    assertThat(plan.get("guard_origins").toString())
        .startsWith("{\"empty_source\":\"default\",\"delete_ratio\":\"file\",");
    assertThat(box.run("plan").out())
        .contains("raw.t", "unique (id)", "On (30%), from the project file");
    assertThat(box.folder.resolve("warehouse.duckdb")).doesNotExist();
  }
}
