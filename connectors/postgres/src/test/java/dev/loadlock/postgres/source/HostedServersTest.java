package dev.loadlock.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.testkit.PgBouncer;
import dev.loadlock.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The poolers, standbys and limits that hosted databases come with. */
class HostedServersTest {
  private static final String ROWS = "create table t as select generate_series(1, 100) id;";
  private static final String SETTINGS =
      "select current_setting('row_security'), current_setting('statement_timeout'), current_setting('intervalstyle'), count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()";

  @TempDir Path folder;

  private static PgBouncer pooler(App app, String mode, String grants) throws IOException {
    String role = app.role(grants).replaceFirst("(?s).*user = '(\\w+)'.*", "$1");
    return new PgBouncer(app.server, mode, role, App.PASSWORD);
  }

  private static List<Connection> busy(PgBouncer pooler, App app) throws SQLException {
    List<Connection> clients = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      clients.add(
          DriverManager.getConnection(
              "jdbc:postgresql://127.0.0.1:%d/%s?user=any".formatted(pooler.port(), app.database)));
      clients.get(i).setAutoCommit(false);
      clients.get(i).createStatement().execute("select 1");
    }
    return clients;
  }

  private static void assertEverySessionIsAsItWas(PgBouncer pooler, App app) throws SQLException {
    for (Connection client : busy(pooler, app)) {
      try (client;
          ResultSet row = client.createStatement().executeQuery(SETTINGS)) {
        row.next();
        assertThat(List.of(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
            .containsExactly("on", "1min", "iso_8601", "0");
        client.commit();
      }
    }
  }

  @Test
  void aSourceWorksThroughATransactionPoolerAndLeavesNothingThere() throws Exception {
    App app = new App(folder, ROWS);
    try (PgBouncer pooler =
        pooler(
            app,
            "transaction",
            "grant select on t to ROLE; alter role ROLE set statement_timeout = '1min'; alter role ROLE set intervalstyle = iso_8601")) {
      app.connection = pooler.connectionSettings(app.database);
      assertEverySessionIsAsItWas(pooler, app);
      for (int run = 0; run < 3; run++) {
        assertThat(app.load().rows().published()).isEqualTo(100);
      }
      app.sql("alter table t enable row level security; create policy most on t using (id <= 60)");
      for (int run = 0; run < 3; run++) {
        assertThat(app.failure()).contains("row-level security");
      }
      app.head = "targets.w.connection = 'app'";
      assertThat(app.failure()).contains("pooler in transaction mode");
      assertEverySessionIsAsItWas(pooler, app);
    }
  }

  @Test
  void aTargetWorksThroughASessionPoolerWhateverTheRolesTimeLimit() throws IOException {
    App app = new App(folder, "create view t as select 1 id from pg_sleep(1)");
    try (PgBouncer pooler =
        pooler(
            app,
            "session",
            "alter role ROLE superuser; alter role ROLE set statement_timeout = '500ms'")) {
      app.connection = pooler.connectionSettings(app.database);
      app.head = "targets.w.connection = 'app'";
      assertThat(app.load().rows().published()).isEqualTo(1);
    }
  }

  @Test
  void patternsOnAStandbyPassOverUnloggedTables() {
    App app =
        new App(PostgresServer.start(), folder, ROWS + "create unlogged table scratch (id int)");
    assertThat(app.rig("").loads()).containsExactly("app__scratch", "app__t");
    app.connection = app.server.startStandby().connectionSettings(app.database, "postgres");
    assertThat(app.rig("").loads()).containsExactly("app__t");
  }

  @Test
  void aHypertableIsNeverReadByPageAndItsChunksAreNoTables() {
    App app =
        new App(
            folder,
            """
        create table t (id int, v text); create schema _timescaledb_internal;
        create table _timescaledb_internal._hyper_1_1_chunk () inherits (t);
        insert into _timescaledb_internal._hyper_1_1_chunk select i, repeat('x', 1000) from generate_series(1, 40000) i""");
    assertThat(app.rig("").loads()).containsExactly("app__t");
    assertThat(app.table().plan("app__t").route()).doesNotContain("ranges");
    app.sql(
        "alter table _timescaledb_internal._hyper_1_1_chunk rename to part; alter schema _timescaledb_internal rename to parts");
    assertThat(app.table().plan("app__t").route()).contains("ranges");
  }
}
