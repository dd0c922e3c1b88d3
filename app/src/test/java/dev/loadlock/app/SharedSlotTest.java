package dev.loadlock.app;

import static dev.loadlock.app.CapturedApp.TEN_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.app.CapturedApp.Into;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two environments whose source names one replication slot. */
class SharedSlotTest {
  private static final String MARKS = "select oid from pg_largeobject_metadata";
  private static final String REMOVE_MARKS = "select lo_unlink(oid) from pg_largeobject_metadata";

  private CapturedApp app;

  @BeforeEach
  void start(@TempDir Path folder) {
    app = new CapturedApp(folder, Into.DUCKDB, TEN_ROWS);
    configure("");
  }

  private void configure(String more) {
    app.configure(
        more,
        "[connections.lake]\nkind = 'duckdb'\ndatabase = 'prod.duckdb'",
        "[targets.lake]\nconnection = 'lake'",
        "[environments.dev.connections.lake]\ndatabase = 'dev.duckdb'");
  }

  /** Returns the message of a command that must fail in dev. */
  private String failureInDev(String... arguments) {
    app.box.environment.put("LOADLOCK_ENV", "dev");
    Sandbox.Result result = app.box.run(arguments);
    app.box.environment.remove("LOADLOCK_ENV");
    assertThat(result.status()).as(result.all()).isNotZero();
    return result.all();
  }

  private void assertProdGoesOn() {
    assertThat(app.load().get("warnings")).isEmpty();
    app.assertEqual("t", "id, v");
  }

  @Test
  void theSecondEnvironmentCanNeitherReadNorDropTheSlot() {
    app.load();
    app.sql("update t set v = 'b'");

    for (String command : List.of("plan", "load", "load --full-refresh", "drop-slot app")) {
      assertThat(failureInDev(command.split(" ", -1)))
          .contains(app.slot, "prod.duckdb", "Set slot and publication");
    }

    assertProdGoesOn();
    app.box.json(0, "drop-slot", "app");
    assertThat(app.sql(MARKS)).isEmpty();
    app.load("--env", "dev");
  }

  @Test
  void aCopyOfTheWarehouseIsRefusedUntilItIsSaidToHaveMoved() throws IOException {
    app.load();
    Files.copy(app.box.folder.resolve("prod.duckdb"), app.box.folder.resolve("dev.duckdb"));
    app.sql("update t set v = 'b' where id = 1");
    String updated = app.endOfWal();

    String removal = "select lo_unlink(" + app.sql(MARKS).get(0) + ")";
    assertThat(failureInDev("load")).contains(removal);
    assertThat(app.slotHasReached(updated)).isFalse();

    app.sql(removal);
    assertThat(app.load("--env", "dev").at("/rows/staged").asInt()).isEqualTo(1);
    assertThat(app.failure(1)).contains("dev.duckdb");
  }

  @Test
  void anOlderReleasesSlotBelongsToTheEnvironmentThatLoadsNext() {
    app.load();
    app.sql(REMOVE_MARKS);
    app.sql("update t set v = 'b'");

    assertProdGoesOn();

    assertThat(failureInDev("load")).contains("prod.duckdb");
  }

  @Test
  void aSlotThatWasMadeByHandIsTaken() {
    app.sql("select pg_create_logical_replication_slot('" + app.slot + "', 'pgoutput')");
    app.load();
    app.sql("update t set v = 'b'");

    assertProdGoesOn();
    assertThat(failureInDev("load")).contains("prod.duckdb");
  }

  @Test
  void aWarehouseThatWasDeletedKeepsItsSlot() throws IOException {
    app.load();
    Files.delete(app.box.folder.resolve("prod.duckdb"));

    assertProdGoesOn();
  }

  @Test
  void aSlotThatWasDroppedByHandIsFreeForAnyone() {
    app.load();
    app.sql("select pg_drop_replication_slot('" + app.slot + "')");

    app.load("--env", "dev");

    assertThat(app.failure(1)).contains("dev.duckdb");
  }

  @Test
  void oneEnvironmentMayLoadASlotIntoTwoTargets() {
    app.sql("create table u (like t including all)");
    configure(
        "target = 'lake'\ntables = { t = {}, u = { target = 'other' } }\n[targets.other]\nconnection = 'lake'\nloader_schema = 'other'");

    app.box.json(0, "load");
    app.sql("insert into u values (1, 'u')");
    app.box.json(0, "load");

    assertThat(app.sql(MARKS)).hasSize(2);
  }

  @Test
  void whereLargeObjectsAreForbiddenLoadsGoOnWithoutANote() {
    String role = "unmarking_" + app.database;
    app.sql(
        "create role %1$s login replication password 'pw'; grant select on t to %1$s; create publication loadlock_app for table t; revoke execute on function lo_create from public"
            .formatted(role));
    app.connection = app.server.connectionSettings(app.database, role) + "password = 'pw'\n";
    configure("");
    app.load();
    app.sql("update t set v = 'b'");

    assertThat(app.sql(MARKS)).isEmpty();
    assertProdGoesOn();
  }
}
