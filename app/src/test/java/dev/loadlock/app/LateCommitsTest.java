package dev.loadlock.app;

import static dev.loadlock.app.SourceApp.APPEND;
import static dev.loadlock.app.SourceApp.DELETE_INSERT;
import static dev.loadlock.app.SourceApp.MERGE;
import static dev.loadlock.app.SourceApp.REPLACE_KEY;
import static dev.loadlock.app.SourceApp.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.testkit.MySqlServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that become visible below the cursor, from real transactions. */
class LateCommitsTest {
  private static final String LATE = "insert into o (v) values ('late')";
  private static final String NEXT = "insert into o (v) values ('next')";

  @TempDir Path folder;

  private SourceApp app(String script, String... settings) {
    SourceApp app = new SourceApp(folder, CapturedApp.Into.DUCKDB, script);
    app.configure(settings);
    return app;
  }

  @ParameterizedTest
  @ValueSource(strings = {APPEND, MERGE, DELETE_INSERT, REPLACE_KEY, APPEND + "\nbatch_size = 1"})
  void aTransactionThatSpansManyRunsArrivesOnce(String strategy) throws Exception {
    SourceApp app = app(TABLE + NEXT, strategy);
    app.load();
    try (Connection late = app.begin(LATE)) {
      for (int run = 0; run < 4; run++) {
        app.sql(NEXT);
        app.load();
      }
      late.commit();
    }
    assertThat(app.verify(0)).isEqualTo("0 0 0");
    app.load();
    app.assertEqual("id, v");
    app.load();
    app.assertEqual("id, v");
  }

  @Test
  void aTransactionThatHadNotWrittenYetStillHasTheTimeOfItsStart() throws Exception {
    SourceApp app = app(TABLE + NEXT, MERGE);
    app.load();
    try (Connection late = app.begin("select 1")) {
      for (int run = 0; run < 10; run++) {
        app.sql(NEXT);
        app.load();
      }
      SourceApp.execute(late, LATE);
      late.commit();
    }
    app.load();
    app.assertEqual("id, v");
  }

  @Test
  void aWriterThatIsOpenDuringTheFirstLoadIsWaitedForHoweverFarBack() throws Exception {
    SourceApp app = app(TABLE, APPEND);
    try (Connection late = app.begin(LATE)) {
      app.sql("insert into o (v) select 'bulk' from generate_series(1, 3000)");
      app.load();
      late.commit();
    }
    assertThat(app.load().at("/rows/published").asInt()).isEqualTo(1);
  }

  @Test
  void aRunReadsOnlyTheEndOfTheTable() throws Exception {
    SourceApp app =
        app(
            TABLE + "insert into o (v) select 'bulk' from generate_series(1, 50000); analyze o",
            APPEND);
    try (Connection reader = app.begin("select 1")) {
      app.load();
      app.sql(NEXT);
      assertThat(staged(app.load())).isLessThan(1100);
    }
  }

  private static int staged(JsonNode run) {
    return run.get("steps")
        .valueStream()
        .filter(step -> step.get("name").asText().equals("Stage"))
        .map(step -> Integer.parseInt(step.get("message").asText().replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aKeylessAppendTakesALateRowAndNoEditedOne() throws Exception {
    SourceApp app = app("create table o (id serial, v text);" + NEXT, APPEND);
    app.load();
    try (Connection late = app.begin(LATE)) {
      app.sql(NEXT);
      app.load();
      app.sql("update o set v = 'edited' where id = 1");
      app.load();
      late.commit();
    }
    app.load();
    assertThat(app.loaded("id, v")).containsExactly("1,next", "2,late", "3,next");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "at|insert into o (v, at) values ('typo', '2162-01-01')|in the future",
        "at|insert into o (v, at) values ('open end', 'infinity')|in the future",
        "id|insert into o (id, v) values (999999999, 'typo')|far above"
      })
  void aValueFarAheadLoadsWithAWarningAndHidesNothing(String cursor, String typo, String warning) {
    SourceApp app =
        app(TABLE + NEXT, "write_strategy = 'append'", "cursor_column = '" + cursor + "'");
    app.load();
    app.sql(typo);
    assertThat(app.load().get("warnings").toString()).contains(warning);
    for (int run = 0; run < 4; run++) {
      app.sql("insert into o (v) select 'next' from generate_series(1, 300)");
      assertThat(app.load().get("warnings")).isEmpty();
    }
    app.assertEqual("id, v");
  }

  @Test
  void textIsSearchedWholeUnlessItsFormAndAnIndexKeepItInOrder() {
    SourceApp app =
        app(
            "create table o (code text collate \"C\" primary key, n text); insert into o select 'k' || lpad(i::text, 8, '0'), i from generate_series(1, 5000) i",
            "write_strategy = 'append'",
            "cursor_column = 'code'");
    app.load();
    assertThat(staged(app.load())).isLessThan(1100);
    app.configure("write_strategy = 'append'", "cursor_column = 'n'");
    app.box.oneRun(0, "load", "--full-refresh");
    app.sql("insert into o values ('k00010000', '10000')");
    assertThat(app.load().at("/rows/published").asInt()).isEqualTo(1);
  }

  @Test
  void mySqlFindsLateCommitsAndTextInAnotherCase() throws Exception {
    MySqlServer server = MySqlServer.shared();
    String database =
        server.createDatabase(
            "create table o (id int auto_increment primary key, v text); insert into o (v) values ('first'); create table codes (code varchar(9) collate utf8mb4_general_ci primary key) charset utf8mb4; insert into codes values ('a1'), ('B1')");
    Sandbox box = new Sandbox(folder);
    box.write(
        "loadlock.toml",
        "[connections.app]\n%s\n[sources.app]\nkind = 'mysql'\nconnection = 'app'\nwrite_strategy = 'append'\ntables.o.cursor_column = 'id'\ntables.codes.cursor_column = 'code'"
            .formatted(server.connectionSettings(database, "root")));
    try (Connection late =
        DriverManager.getConnection(
            "jdbc:mariadb://127.0.0.1:%d/%s?user=root".formatted(server.port(), database))) {
      late.setAutoCommit(false);
      SourceApp.execute(late, LATE);
      server.sql(database, "insert into o (v) select 'bulk' from " + server.numbersUpTo(3000));
      for (int run = 0; run < 4; run++) {
        server.sql(database, NEXT);
        box.json(0, "load");
      }
      late.commit();
    }
    server.sql(database, "insert into codes values ('C1')");
    box.json(0, "load");
    assertThat(box.count("raw.app__o")).isEqualTo(3006);
    assertThat(box.count("raw.app__codes")).isEqualTo(3);
  }

  @Test
  void aDatabaseThatTellsNothingIsGivenUntilTheRunAfterNext() throws Exception {
    Sandbox box = new Sandbox(folder);
    box.write(
        "loadlock.toml",
        "[connections.app]\nkind = 'sqlite'\ndatabase = 'app.db'\n[sources.app]\nkind = 'sqlite'\nconnection = 'app'\n[sources.app.tables.o]\n"
            + APPEND);
    try (Connection app = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("app.db"))) {
      SourceApp.execute(app, "create table o (id integer primary key)");
      for (int id : new int[] {1, 2, 3, 5, 6, 4}) {
        SourceApp.execute(app, "insert into o values (" + id + ")");
        assertThat(box.oneRun(0, "load").at("/rows/published").asInt()).isEqualTo(1);
      }
      box.oneRun(0, "load");
      box.oneRun(0, "load");
      assertThat(staged(box.oneRun(0, "load"))).isEqualTo(1);
    }
  }

  @Test
  void retentionHidesNoRowOfAnOpenTransaction() throws Exception {
    SourceApp app = app(TABLE + NEXT + ";" + NEXT, APPEND);
    app.load();
    try (Connection late = app.begin(LATE)) {
      app.sql(NEXT);
      app.load();
      app.editTarget("delete from raw.t where id <= 2");
      app.load();
      late.commit();
    }
    app.load();
    assertThat(app.loaded("id, v")).contains("3,late", "4,next").doesNotContain("1,next");
  }
}
