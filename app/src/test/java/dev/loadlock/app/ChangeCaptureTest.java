package dev.loadlock.app;

import static dev.loadlock.app.CapturedApp.LONG_TEXT;
import static dev.loadlock.app.CapturedApp.TEN_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.app.CapturedApp.Into;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What changes do to a table. */
class ChangeCaptureTest {
  @TempDir Path folder;

  private static String published(JsonNode run) {
    return run.get("steps")
        .valueStream()
        .filter(step -> step.get("name").asText().equals("Publish"))
        .map(step -> step.get("message").asText())
        .findFirst()
        .orElseThrow();
  }

  /** Fails if the run fell back on a snapshot, which would hide a fault in applying changes. */
  private static String applyChanges(CapturedApp app) {
    String message = published(app.load());
    assertThat(message).contains("changed row");
    return message;
  }

  @ParameterizedTest
  @EnumSource
  void insertsUpdatesDeletesAndChangedKeysFollowTheSnapshot(Into into) {
    CapturedApp app = new CapturedApp(folder, into, TEN_ROWS);
    assertThat(app.load().at("/rows/published").asInt()).isEqualTo(10);
    app.sql(
        """
        delete from t where id = 1; update t set v = null where id = 2; update t set id = 30 where id = 3;
        insert into t values (11, E'\\\\N\\t\\n\\r😀'), (12, 'gone again'), (13, ''); delete from t where id = 12""");
    assertThat(applyChanges(app)).contains("2 new, 2 changed, 1 deleted");
    app.assertEqual("t", "id, v");
    assertThat(applyChanges(app)).contains("0 changed rows");
    app.assertEqual("t", "id, v");
  }

  @ParameterizedTest
  @EnumSource
  void randomChangesKeepTheLongValuesThatTheServerDoesNotSendAgain(Into into) throws SQLException {
    CapturedApp app =
        new CapturedApp(
            folder,
            into,
            "create table t (a text, id int, n int, b text, \"Part\" text default 'p', primary key (\"Part\", id))");
    app.configure("guards = { delete_ratio = false }", "naming = 'source'");
    app.sql(
        "insert into t select %1$s || i, i, 0, %1$s from generate_series(0, 7) i"
            .formatted(LONG_TEXT));
    app.load();
    List<String> changes =
        List.of(
            "insert into t values (LONG, ONE, 0, LONG) on conflict do nothing",
            "insert into t values (null, ONE, 0, LONG) on conflict do nothing",
            "update t set n = n + 1 where id = ONE",
            "update t set a = LONG where id = ONE",
            "update t set b = null where id = ONE",
            "update t set id = OTHER where id = ONE and not exists (select from t where id = OTHER)",
            "update t set id = -1 where id = ONE; update t set id = ONE where id = OTHER; update t set id = OTHER where id = -1",
            "delete from t where id = ONE");
    Random random = new Random(7);
    try (Connection writer = app.connect();
        Statement statement = writer.createStatement()) {
      for (int batch = 0; batch < 6; batch++) {
        for (int i = 0; i < 10 + 10 * batch; i++) {
          statement.execute(
              changes
                  .get(random.nextInt(changes.size()))
                  .replace("ONE", "" + random.nextInt(12))
                  .replace("OTHER", "" + random.nextInt(12))
                  .replace("LONG", LONG_TEXT));
        }
        applyChanges(app);
        app.assertEqual("t", "id, n, md5(a), md5(b)");
      }
    }
  }

  @Test
  void aBatchLargerThanItsBuffersIsReducedToOneRowForEachKey() {
    CapturedApp app = new CapturedApp(folder, Into.DUCKDB, TEN_ROWS);
    app.load();
    app.sql(
        "insert into t select i, md5('' || i) from generate_series(11, 30000) i; update t set v = v || 'x' where id % 2 = 0; delete from t where id % 3 = 0");
    assertThat(applyChanges(app)).contains("19,993 new, 4 changed, 3 deleted");
    app.assertEqual("t", "id, v");
  }

  @Test
  void aTransactionThatCommitsLateArrivesWholeAndOneThatRollsBackNever() throws SQLException {
    CapturedApp app = new CapturedApp(folder, Into.DUCKDB, TEN_ROWS);
    app.load();
    try (Connection late = app.connect();
        Statement statement = late.createStatement()) {
      late.setAutoCommit(false);
      statement.execute("insert into t values (20, 'late')");
      app.sql("insert into t values (21, 'early')");
      applyChanges(app);
      assertThat(app.loaded("t", "v")).contains("early").doesNotContain("late");
      late.commit();
      statement.execute("insert into t values (22, 'never')");
      late.rollback();
    }
    applyChanges(app);
    assertThat(app.loaded("t", "v")).contains("early", "late").hasSize(12);
  }

  @ParameterizedTest
  @EnumSource
  void anAddedColumnArrivesAndWhatTheStreamCannotTellTakesANewSnapshot(Into into) {
    CapturedApp app = new CapturedApp(folder, into, TEN_ROWS);
    app.load();
    app.sql(
        "update t set v = 'before' where id = 1; alter table t add column w int; update t set w = 5 where id = 2");
    applyChanges(app);
    app.assertEqual("t", "id, v, w");

    app.sql("alter table t add column x int default 7");
    assertThat(app.load().get("warnings").toString()).contains("new snapshot", "x has a default");
    app.assertEqual("t", "id, v, w, x");

    app.sql("alter table t alter column v type text using upper(v)");
    assertThat(app.load().get("warnings").toString()).contains("may have been rewritten");
    app.sql("update t set x = 8 where id = 3");
    applyChanges(app);
    app.assertEqual("t", "id, v, w, x");
  }

  @ParameterizedTest
  @EnumSource
  void aTruncateIsHeldAndItsSlotWaitsUntilItIsApproved(Into into) {
    CapturedApp app = new CapturedApp(folder, into, TEN_ROWS);
    app.load();
    app.sql("update t set v = 'lost'; truncate t; insert into t values (1, 'new')");
    String truncated = app.endOfWal();
    JsonNode blocked = app.box.oneRun(3, "load");
    assertThat(Sandbox.texts(blocked.get("blocked_by"))).containsExactly("guards.delete_ratio");
    assertThat(blocked.get("error").asText())
        .contains("a TRUNCATE and 1 changed row")
        .containsPattern("The slot " + app.slot + " retains \\d+ (bytes|kB|MB) of WAL");
    assertThat(app.loaded("t", "v")).hasSize(10).containsOnly("a");
    assertThat(app.slotHasReached(truncated)).isFalse();

    String id = blocked.get("id").asText();
    JsonNode difference = app.box.json(0, "inspect", id);
    assertThat(List.of(difference.get("changed").asInt(), difference.get("removed").asInt()))
        .containsExactly(1, 9);
    app.sql("insert into t values (2, 'later')");
    app.box.oneRun(0, "approve", id, "--reason", "A fresh start");
    assertThat(app.loaded("t", "id, v")).containsExactly("1,new");
    assertThat(app.slotHasReached(truncated)).isTrue();
    applyChanges(app);
    app.assertEqual("t", "id, v");
  }

  @ParameterizedTest
  @EnumSource
  void deletesCountAgainstTheGuardButChangedKeysDoNot(Into into) {
    CapturedApp app = new CapturedApp(folder, into, TEN_ROWS + "update t set v = " + LONG_TEXT);
    app.load();
    app.sql("update t set id = id + 100");
    applyChanges(app);
    app.sql("delete from t where id <= 106; update t set id = 1 where id = 110");
    JsonNode blocked = app.box.oneRun(3, "load");
    assertThat(blocked.at("/rows/would_remove").asInt()).isEqualTo(6);
    assertThat(app.box.json(0, "inspect", blocked.get("id").asText()).get("added").asInt()).isOne();
    app.box.oneRun(0, "approve", blocked.get("id").asText(), "--reason", "Expected");
    app.assertEqual("t", "id, md5(v)");
    assertThat(app.box.refused("undo", "2").get(0)).contains("follows the changes of its source");
  }

  @ParameterizedTest
  @CsvSource({"drop w, added and dropped again", "rename w to x, x had another name"})
  void aNewColumnDoesNotGetTheValuesOfAnEarlierOneOfItsName(String change, String warning) {
    CapturedApp app = new CapturedApp(folder, Into.DUCKDB, TEN_ROWS);
    app.load();
    app.sql(
        "alter table t add w int; update t set w = 1; alter table t "
            + change
            + "; alter table t add w int");
    assertThat(app.load().get("warnings").toString()).contains(warning);
    assertThat(app.loaded("t", "w")).containsOnly("null");
  }

  @Test
  void anExcludedGeneratedColumnDoesNotDisturbTheOthers() {
    CapturedApp app =
        new CapturedApp(
            folder,
            Into.DUCKDB,
            TEN_ROWS + "alter table t add g int generated always as (id + 1) stored, add w int");
    app.configure("[sources.app.tables.'public.t']", "exclude_columns = ['g']");
    app.load();
    app.sql("update t set w = id");
    applyChanges(app);
    app.assertEqual("t", "id, v, w");
  }

  @Test
  void aColumnDroppedInTheTargetStopsTheLoadAndADroppedTableIsReadWhole() {
    CapturedApp app = new CapturedApp(folder, Into.POSTGRES, TEN_ROWS);
    app.load();
    app.editTarget("alter table raw.app__t drop v");
    app.sql("update t set v = 'b' where id = 1");
    assertThat(app.failure(1)).contains("column v of raw.app__t was dropped", "--full-refresh");
    app.load("--full-refresh");
    app.assertEqual("t", "id, v");
    app.editTarget("drop table raw.app__t");
    app.load();
    app.assertEqual("t", "id, v");
  }

  @Test
  void partitionsAreOneTable() {
    CapturedApp app =
        new CapturedApp(
            folder,
            Into.DUCKDB,
            """
            create table t (id int primary key, v text) partition by range (id);
            create table low partition of t for values from (0) to (9);
            create table high (v text, id int not null); alter table t attach partition high for values from (9) to (20);
            insert into t select i, 'a' from generate_series(1, 10) i""");
    app.configure("[sources.app.tables.'public.t']");
    app.load();
    app.sql("create table next partition of t for values from (20) to (30)");
    app.sql("update t set id = 15 where id = 1; insert into t values (25, 'b')");
    applyChanges(app);
    app.assertEqual("t", "id, v");
    app.sql("truncate next");
    assertThat(app.load().get("warnings").toString()).contains("next was rewritten or truncated");
    app.assertEqual("t", "id, v");
  }

  @Test
  void anUpdateCannotBringBackTheLongValueOfAPurgedRow() {
    CapturedApp app =
        new CapturedApp(
            folder,
            Into.DUCKDB,
            TEN_ROWS + "alter table t add n int; update t set v = " + LONG_TEXT);
    app.load();
    app.box.json(0, "purge", "app__t", "--where", "id = 1", "--reason", "Asked for");
    app.sql("update t set n = 1 where id = 1");
    assertThat(app.failure(1)).contains("sent none of the long values", "--full-refresh");
  }
}
