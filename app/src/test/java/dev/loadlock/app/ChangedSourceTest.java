package dev.loadlock.app;

import static dev.loadlock.app.SourceApp.APPEND;
import static dev.loadlock.app.SourceApp.DELETE_INSERT;
import static dev.loadlock.app.SourceApp.MERGE;
import static dev.loadlock.app.SourceApp.REPLACE_KEY;
import static dev.loadlock.app.SourceApp.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A database source whose settings, columns or tables change between runs. */
class ChangedSourceTest {
  private static final String FIVE =
      TABLE
          + "insert into o (v, at) select 'v' || i, now() - (9 - i) * interval '1 hour' from generate_series(1, 5) i;";

  @TempDir Path folder;

  private SourceApp loaded(String... settings) {
    SourceApp app = new SourceApp(folder, CapturedApp.Into.DUCKDB, FIVE);
    app.configure(settings);
    app.load();
    return app;
  }

  @Test
  void aWiderWhereStopsThePlanAndTheRunUntilARepair() {
    SourceApp app = loaded(MERGE, "where = 'id > 2'");
    app.configure(MERGE);
    assertThat(app.box.run("plan").all()).contains("where has changed");
    assertThat(app.failure()).contains("where has changed", "loadlock verify t --repair");
    assertThat(app.verify(0, "--repair")).isEqualTo("2 0 0");
    app.load();
    app.assertEqual("id, v");
  }

  @ParameterizedTest
  @ValueSource(strings = {MERGE, DELETE_INSERT, REPLACE_KEY})
  void aColumnThatComesWithValuesFillsTheOldRows(String strategy) {
    SourceApp app = loaded(strategy, "exclude_columns = ['v']");
    app.configure(strategy);
    app.load();
    app.assertEqual("id, v");
    app.sql("alter table o add column w int default 7");
    app.load();
    app.assertEqual("id, v, w");
  }

  @Test
  void anAppendTakesAnEmptyNewColumnAndStopsAtAFilledOne() {
    SourceApp app = loaded(APPEND);
    app.sql("alter table o add column empty int; insert into o (empty) values (1)");
    app.load();
    app.sql("alter table o add column w int default 7");
    assertThat(app.failure()).contains("values in w");
    app.verify(0, "--repair");
    app.load();
    app.assertEqual("id, v, empty, w");
  }

  @Test
  void aDatabaseMayMoveButNotBeAnother() {
    SourceApp app = loaded(APPEND);
    app.sql("create table p as table o");
    String moved = app.database + "_moved";
    app.server.sql("postgres", "create database " + moved + " template " + app.database);
    app.database = moved;
    app.configure(APPEND);
    app.sql("insert into o (v) values ('next')");
    assertThat(app.load().at("/rows/published").asInt()).isEqualTo(1);

    app.table = "p";
    app.configure(APPEND);
    assertThat(app.failure()).contains("belongs to another source than p");
    app.table = "o";
    app.database =
        app.server.createDatabase(
            TABLE + "insert into o (v) select 'other' from generate_series(1, 9)");
    app.configure(APPEND);
    assertThat(app.failure()).contains("belongs to another source");
  }

  @Test
  void aReplaceThatBecomesAnAppendDoesNotDoubleItsTable() {
    SourceApp app = loaded();
    app.configure("write_strategy = 'append'");
    assertThat(app.failure()).contains("already has 5 of these 5 rows");
    app.configure(APPEND);
    app.load();
    app.assertEqual("id, v");
  }

  @ParameterizedTest
  @CsvSource({"DUCKDB, ''", "POSTGRES, ''", "POSTGRES, batch_size = '1h'"})
  void aMergeFollowsDeletesUnderGuardsAndUndo(CapturedApp.Into into, String batches) {
    SourceApp app = new SourceApp(folder, into, FIVE);
    app.configure(MERGE, "on_source_delete = 'delete'", batches);
    app.load();
    List<String> first = app.loaded("id, v");
    app.sql("delete from o where id = 1; update o set v = 'new', at = now() where id = 2");
    assertThat(app.verify(0)).isEqualTo("0 0 0");
    assertThat(app.load().at("/rows/would_remove").asInt()).isEqualTo(1);
    app.assertEqual("id, v");
    app.box.oneRun(0, "undo", "3");
    assertThat(app.loaded("id, v")).isEqualTo(first);

    app.sql("delete from o where id > 2");
    JsonNode blocked = app.box.oneRun(3, "load");
    assertThat(blocked.get("blocked_by")).hasToString("[\"guards.delete_ratio\"]");
    assertThat(app.box.json(0, "inspect", blocked.get("id").asText()).get("removed").asInt())
        .isEqualTo(4);
    app.box.oneRun(0, "approve", blocked.get("id").asText(), "--reason", "cleared");
    app.assertEqual("id, v");
    app.sql("delete from o");
    assertThat(app.box.oneRun(3, "load").get("blocked_by"))
        .hasToString("[\"guards.empty_source\"]");
    app.box.oneRun(0, "load", "t", "--skip-guards");
    app.assertEqual("id, v");
  }

  @Test
  void onlyAMergeFromADatabaseCanFollowDeletes() {
    Sandbox box = new Sandbox(folder);
    box.source("write_strategy = 'merge'", "unique_key = ['id']", "on_source_delete = 'delete'");
    assertThat(box.refused("plan").get(0)).contains("only with a database source");
    box.source("write_strategy = 'append'", "on_source_delete = 'keep'");
    assertThat(box.refused("plan").get(0)).contains("only with write_strategy = \"merge\"");
  }

  private SourceApp patterns(String script, String settings) {
    SourceApp app = new SourceApp(folder, CapturedApp.Into.DUCKDB, script);
    select(app, settings);
    return app;
  }

  private static void select(SourceApp app, String settings) {
    app.box.write(
        "loadlock.toml",
        "[connections.app]\n%s[sources.app]\nkind = 'postgres'\nconnection = 'app'\n%s"
            .formatted(app.server.connectionSettings(app.database, "postgres"), settings));
  }

  @Test
  void aDroppedTableFailsUntilItIsExcludedOrDismissedAndANewOneIsAnnounced() {
    SourceApp app =
        patterns(
            "create table a as select 1 id; create table b as table a; create table c as table a",
            "");
    assertThat(app.box.json(0, "load").findValues("warnings")).allMatch(JsonNode::isEmpty);
    app.sql("drop table b, c; create table d as table a");
    JsonNode runs = app.box.json(1, "load").get("runs");
    assertThat(
            runs.valueStream()
                .map(run -> run.get("name").asText() + " " + run.get("status").asText()))
        .containsExactly("app__a succeeded", "app__d succeeded", "app__b failed", "app__c failed");
    assertThat(runs.at("/1/warnings/0").asText()).contains("public.d is new");
    assertThat(runs.at("/2/error").asText())
        .contains("no longer has public.b", "exclude", "dismiss");

    select(app, "exclude = ['b']");
    assertThat(app.box.oneRun(1, "load", "app__c").get("error").asText()).contains("going stale");
    app.box.oneRun(0, "runs", "dismiss", runs.at("/3/id").asText(), "--reason", "retired");
    assertThat(app.box.json(0, "load").findValues("warnings"))
        .hasSize(2)
        .allMatch(JsonNode::isEmpty);
  }

  @Test
  void aPatternLoadsEachRowOfInheritingTablesOnce() {
    SourceApp app =
        patterns(
            "create table parent (id int); create table child (more int) inherits (parent); create table left_out () inherits (parent); create table grandchild () inherits (child);"
                + "insert into parent values (1); insert into child values (2, 2); insert into left_out values (3); insert into grandchild values (4, 4)",
            "exclude = ['left_out', 'grandchild']");
    app.box.json(0, "load");
    assertThat(app.box.json(0, "sql", "select id from raw.app__parent order by id").get("rows"))
        .hasToString("[[1],[3]]");
    assertThat(app.box.json(0, "sql", "select id from raw.app__child order by id").get("rows"))
        .hasToString("[[2],[4]]");
    select(app, "include = ['public.parent']");
    assertThat(app.box.oneRun(0, "load").at("/rows/published").asInt()).isEqualTo(4);
  }
}
