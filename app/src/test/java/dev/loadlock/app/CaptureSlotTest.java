package dev.loadlock.app;

import static dev.loadlock.app.CapturedApp.TEN_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.app.CapturedApp.Into;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.requests.Proposal;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.testkit.Polling;
import dev.loadlock.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What change capture needs of a server, and what it leaves there. */
class CaptureSlotTest {
  private static final String CREATED =
      "select slot_name from pg_replication_slots where database = current_database() union all select pubname from pg_publication";

  private CapturedApp app;

  @BeforeEach
  void start(@TempDir Path folder) {
    app = new CapturedApp(folder, Into.DUCKDB, TEN_ROWS);
  }

  private String planFailure() {
    Sandbox.Result plan = app.box.run("plan");
    assertThat(plan.status()).as(plan.all()).isNotZero();
    return plan.all();
  }

  @Test
  void aSlotThatCannotBeAdvancedIsReportedWhoeverStartsTheRun() {
    app.sql("create table u (id int primary key)");
    app.configure(
        "tables = { t = {}, u = { description = '${ENV:NOT_SET}' } }",
        "[workflows.yearly]",
        "schedule = '0 2 1 1 *'",
        "run = ['app__t']");
    assertThat(app.box.run("workflows", "tick").err()).contains("Could not advance", "NOT_SET");
    try (Served server = new Served(app.box)) {
      server.finished(server.token("admin", "admin"), "POST /runs {'name': 'app__t'}");
      Polling.until(() -> server.output.toString().contains("Could not advance"));
    }
    // Assistants and Java programs hear no listener, and have only the run.
    try (Workspace workspace = app.box.open()) {
      Proposal load = Proposal.load(List.of("app__t"), RunParameters.on(workspace.today()));
      Run run =
          workspace
              .requests()
              .carryOutUnasked(load, RunListener.NONE)
              .done()
              .orElseThrow()
              .results()
              .runs()
              .get(0)
              .run();
      assertThat(run.warnings()).singleElement().asString().contains("Could not advance");
      assertThat(workspace.runs().show(run.id()).warnings()).isEqualTo(run.warnings());
    }
  }

  @Test
  void onlyARealRunCreatesOrMovesAnything() {
    assertThat(app.box.json(0, "plan").at("/loads/0/route").asText())
        .contains("a snapshot, then changes by (id)");
    app.load("--test");
    assertThat(app.sql(CREATED)).isEmpty();
    app.load();
    assertThat(app.sql(CREATED)).containsExactly(app.slot, "loadlock_app");

    app.sql("update t set v = 'b'");
    String updated = app.endOfWal();
    assertThat(app.box.json(0, "plan").at("/loads/0/route").asText()).contains("of WAL");
    assertThat(app.load("--test").at("/rows/staged").asInt()).isEqualTo(10);
    assertThat(app.slotHasReached(updated)).isFalse();
    app.load();
    assertThat(app.slotHasReached(updated)).isTrue();
    app.assertEqual("t", "id, v");
  }

  @Test
  void aSlotWaitsForTheTableThatIsFurthestBehind() {
    app.sql("create table u (like t including all)");
    app.box.json(0, "load", "--jobs", "2");
    app.sql("insert into u values (1, 'u'); update t set v = 'b'");
    String written = app.endOfWal();
    app.load();
    assertThat(app.slotHasReached(written)).isFalse();
    app.box.oneRun(0, "load", "app__u");
    assertThat(app.slotHasReached(written)).isTrue();
    app.assertEqual("u", "id, v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select pg_drop_replication_slot('SLOT') | no longer exists
          select pg_replication_slot_advance('SLOT', pg_current_wal_flush_lsn()) | past the table's position
          select pg_drop_replication_slot('SLOT'), pg_create_logical_replication_slot('SLOT', 'pgoutput') | past the table's position
          """)
  void aSlotThatLostChangesStopsTheLoadUntilAFullRefresh(String mishap, String message) {
    app.load();
    app.sql("update t set v = 'missed'");
    app.sql(mishap.replace("SLOT", app.slot));
    assertThat(app.failure(1)).contains(message, "--full-refresh");
    app.failure(1);
    app.load("--full-refresh");
    app.sql("delete from t where id = 1");
    app.load();
    app.assertEqual("t", "id, v");
  }

  @Test
  void aSnapshotThatWasHeldCanBeFollowedOnceItIsApproved() {
    app.load();
    assertThat(app.box.json(0, "drop-slot", "app").get("message").asText()).startsWith("Dropped");
    assertThat(app.sql(CREATED)).isEmpty();
    assertThat(app.box.run("drop-slot", "app").out()).contains("There is no slot");
    assertThat(app.box.refused("drop-slot", "other").get(0)).contains("other is not one");

    app.sql("delete from t where id > 1");
    String id = app.box.oneRun(3, "load", "--full-refresh").get("id").asText();
    app.sql("insert into t values (2, 'later')");
    app.box.oneRun(0, "approve", id, "--reason", "Expected");
    app.load();
    app.assertEqual("t", "id, v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "drop table t | add table t",
        "set (publish = 'insert') | set (publish = 'insert, update, delete, truncate')"
      })
  void aTableWhoseChangesWereNotPublishedForAMomentIsReadWhole(String away, String back) {
    app.load();
    app.sql("alter publication loadlock_app " + away);
    app.sql("update t set v = 'unseen'");
    app.sql("alter publication loadlock_app " + back);
    assertThat(app.load().get("warnings").toString()).contains("not been in the publication");
    app.assertEqual("t", "id, v");
  }

  @Test
  void aServerOfOnesOwnInvalidatesTheSlotAndThenLacksTheWalLevel() {
    PostgresServer server = PostgresServer.start();
    String database = server.createDatabase(TEN_ROWS);
    app.connection = server.connectionSettings(database, "postgres");
    app.configure();
    app.load();
    server.restartWith("max_slot_wal_keep_size = 0");
    for (int i = 0; i < 2; i++) {
      server.sql(database, "update t set v = v || 'x'; select pg_switch_wal(); checkpoint");
    }
    assertThat(app.failure(1)).contains("has invalidated the slot", "--full-refresh");
    app.load("--full-refresh");
    assertThat(app.loaded("t", "v")).containsOnly("axx");

    app.box.json(0, "drop-slot", "app");
    server.restartWith("wal_level = replica");
    assertThat(planFailure())
        .contains("wal_level = replica", "alter system set wal_level = logical");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          alter table t drop constraint t_pkey | has no primary key
          alter table t replica identity nothing | replica identity default
          alter table t set unlogged | unlogged
          alter table t add g int generated always as (id + 1) stored | List it in exclude_columns
          create publication loadlock_app for table t where (id > 5) | has a row filter
          create publication loadlock_app for table t with (publish = 'insert') | leaves out
          """)
  void planExplainsATableWhoseChangesCannotBeFollowed(String script, String message) {
    app.configure("[sources.app.tables.'public.t']");
    app.sql(script);
    assertThat(planFailure()).contains(message);
  }

  @Test
  void aTableWithoutAKeyIsNeverPublishedSoItsUpdatesGoOn() {
    app.sql("alter table t drop constraint t_pkey");
    assertThat(app.failure(1)).contains("has no primary key");
    assertThat(app.sql(CREATED)).isEmpty();
  }

  @Test
  void theManualsGrantsSuffice() {
    String role = "capturer_" + app.database;
    app.sql("create role %1$s login password 'pw'; grant select on t to %1$s".formatted(role));
    app.connection = app.server.connectionSettings(app.database, role) + "password = 'pw'\n";
    app.configure();
    assertThat(planFailure()).contains("lacks the REPLICATION privilege");
    app.sql("alter role " + role + " replication");
    assertThat(app.failure(1)).contains("Have the owner run: create publication");
    app.sql("create publication loadlock_app for table t");
    app.load();
    assertThat(app.sql("select cast(lomowner as regrole) from pg_largeobject_metadata"))
        .containsExactly(role);
    app.sql("update t set v = 'b'");
    app.load();
    app.assertEqual("t", "id, v");
  }

  @Test
  void settingsAndFlagsThatCannotWorkAreRefused() {
    app.configure("checks = { unique = ['id'] }");
    assertThat(app.box.refused("plan").get(0))
        .contains("checks cannot be set on a postgres_cdc source");
    app.configure(
        "[connections.out]",
        "kind = 'filesystem'",
        "root = 'out'",
        "[targets.out]",
        "connection = 'out'");
    assertThat(app.box.refused("plan").toString())
        .contains("a target of files", "kind postgres")
        .doesNotContain("write_strategy");
    app.configure();
    assertThat(app.box.refused("load", "app__t", "--follow", "--skip-guards").get(0))
        .contains("cannot go with --follow");
    app.box.source();
    assertThat(app.box.refused("load", "--follow").get(0))
        .contains("needs a table of a postgres_cdc");
  }

  @Test
  void aFailedFirstRunLeavesNothingInTheSource() {
    app.configure("tables.t.columns = { v = 'bigint' }");
    assertThat(app.failure(1)).contains("does not fit");
    assertThat(app.sql("table pg_largeobject_metadata")).isEmpty();
    assertThat(app.sql(CREATED)).isEmpty();
  }

  @Test
  void aPublicationThatSomeoneElseMadeOutlastsItsSlot() {
    app.sql("create publication loadlock_app for table t");
    app.load();
    assertThat(app.box.json(0, "drop-slot", "app").get("message").asText())
        .contains("The publication stays");
    assertThat(app.sql(CREATED)).containsExactly("loadlock_app");
  }
}
