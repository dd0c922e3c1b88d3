package dev.loadlock.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Verification through each interface, and under change capture. The target contract has its
 * counts.
 */
class VerifyTest {
  private static final String BY_ID =
      "write_strategy = 'merge'\nunique_key = ['id']\ncursor_column = 'id'";

  @TempDir Path folder;

  /** Ten rows are loaded, of which the source has since changed one. */
  private Sandbox drifted(String... settings) {
    Sandbox box = new Sandbox(folder);
    box.source(BY_ID, String.join("\n", settings));
    box.ids(10);
    box.oneRun(0, "load");
    box.write(
        "t.csv",
        "id,v\n"
            + IntStream.range(0, 10)
                .mapToObj(id -> id + ",v" + id + "\n")
                .collect(joining())
                .replace("v3", "<b>edited"));
    return box;
  }

  @Test
  void theCommandShowsKeysAndHowToMendThem() {
    Sandbox box = drifted();
    Sandbox.Result result = box.run("verify");
    assertThat(result.status()).isEqualTo(3);
    assertThat(result.all()).contains("1 changed", "loadlock verify t --repair");
    assertThat(box.json(3, "verify").at("/loads/0/samples/changed").toString()).contains("3");
    box.json(0, "verify", "--repair");
    box.json(0, "verify");
  }

  @Test
  void aWorkflowIsHeldByADifference() {
    Sandbox box = drifted("[workflows.weekly]\nschedule = '0 2 * * *'\nverify = ['t']");
    box.json(3, "workflows", "tick", "--now", "2026-03-01T03:00:00Z");
    box.json(4, "workflows", "tick", "--now", "2026-03-02T03:00:00Z");
    box.json(0, "verify", "--repair");
    box.json(0, "runs", "restart", "2");
    assertThat(box.json(0, "workflows", "tick", "--now", "2026-03-02T03:00:00Z").get("runs"))
        .hasSize(1);
  }

  @Test
  void theApiTheMetricsAndTheConsoleShowTheLastResult() {
    Sandbox box = drifted();
    box.input = "correct horse";
    box.json(0, "users", "add", "owner", "--grant", "admin", "--password-stdin");
    try (Served server = new Served(box)) {
      String token = server.token("robot", "admin");
      ConsoleSession console = ConsoleSession.of(server, "owner", "correct horse");
      assertThat(server.api(200, token, "GET /loads/t").findValue("last_verification").isNull())
          .isTrue();

      assertThat(server.finished(token, "POST /loads/t/verify").get("blocked_by"))
          .hasToString("[\"verify\"]");
      assertThat(
              server
                  .api(200, token, "GET /loads/t")
                  .findValue("last_verification")
                  .get("changed")
                  .asInt())
          .isOne();
      assertThat(server.call(token, "GET /metrics").body())
          .containsPattern("loadlock_last_verify_differing_rows\\{.*kind=\"changed\".*} 1");
      assertThat(console.call("GET /loads/t").body())
          .contains("1 changed")
          .doesNotContain("<b>edited");

      server.finished(token, "POST /loads/t/verify {'repair':true}");
      assertThat(server.call(token, "GET /metrics").body())
          .containsPattern("loadlock_last_verify_differing_rows\\{.*kind=\"changed\".*} 0");
    }
  }

  @Test
  void capturedChangesThatWaitAreNoDifferenceAndAnEditOfTheTargetIs() {
    CapturedApp app = new CapturedApp(folder, CapturedApp.Into.POSTGRES, CapturedApp.TEN_ROWS);
    app.load();
    app.sql(
        "delete from t where id = 1; update t set v = 'b' where id = 2; insert into t values (11, 'a')");
    app.box.json(0, "verify");

    app.editTarget("update raw.app__t set v = 'edited' where id = 5");
    assertThat(app.box.json(3, "verify").at("/loads/0/changed").asInt()).isOne();
    JsonNode repair = app.box.oneRun(0, "verify", "--repair");
    app.box.json(0, "undo", repair.get("id").asText());
    app.box.json(3, "verify");
    app.box.json(0, "verify", "--repair");
    app.load();
    app.assertEqual("t", "id, v");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "truncate raw.app__t",
        "drop table raw.app__t; create table raw.app__t (id int, v text)",
        "delete from raw.app__t where id = 11; insert into raw.app__t values (1, 'a')"
      })
  void aCapturedTableThatWasEmptiedOrRestoredIsReadAgain(String edit) {
    CapturedApp app = new CapturedApp(folder, CapturedApp.Into.POSTGRES, CapturedApp.TEN_ROWS);
    app.load();
    app.sql("delete from t where id = 1; insert into t values (11, 'a')");
    app.load();
    app.editTarget(edit);
    app.sql("insert into t values (12, 'a')");
    app.load();
    app.assertEqual("t", "id, v");
  }

  @Test
  void aRestoreIsNoticedAfterARunThatOnlyDeleted() {
    CapturedApp app = new CapturedApp(folder, CapturedApp.Into.POSTGRES, CapturedApp.TEN_ROWS);
    app.load();
    app.editTarget("create table raw.backup as table raw.app__t");
    app.sql("update t set v = 'b' where id < 4; insert into t values (11, 'a')");
    app.load();
    app.sql("delete from t where id = 11");
    app.load();
    app.editTarget("truncate raw.app__t; insert into raw.app__t table raw.backup");
    app.load();
    app.assertEqual("t", "id, v");
  }
}
