package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.testkit.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL database with a table {@code o}, and a project that loads it as {@code raw.t}. */
final class SourceApp {
  static final String TABLE =
      "create table o (id serial primary key, v text, at timestamptz default now()); create index on o (at);";
  static final String APPEND = "write_strategy = 'append'\ncursor_column = 'id'";
  static final String MERGE = "write_strategy = 'merge'\nunique_key = ['id']\ncursor_column = 'at'";
  static final String DELETE_INSERT = "write_strategy = 'delete_insert'\ncursor_column = 'at'";
  static final String REPLACE_KEY = DELETE_INSERT + "\nreplace_key = ['id']";

  final Sandbox box;
  final PostgresServer server = PostgresServer.shared();
  String database;
  String table = "o";
  private final String lake;

  SourceApp(Path folder, CapturedApp.Into into, String script) {
    box = new Sandbox(folder);
    database = server.createDatabase(script);
    lake = into == CapturedApp.Into.DUCKDB ? "" : server.createDatabase("select");
  }

  void configure(String... lines) {
    box.write(
        "loadlock.toml",
        (lake.isEmpty()
                ? ""
                : "[targets.lake]\nconnection = 'lake'\n[connections.lake]\n"
                    + server.connectionSettings(lake, "postgres"))
            + "[connections.app]\n%s[sources.app]\nkind = 'postgres'\nconnection = 'app'\n[sources.app.tables.%s]\nname = 't'\n%s"
                .formatted(
                    server.connectionSettings(database, "postgres"),
                    table,
                    String.join("\n", lines)));
  }

  /** A transaction that has run this statement, and stays open. */
  Connection begin(String statement) throws SQLException {
    Connection session = connect(database);
    session.setAutoCommit(false);
    execute(session, statement);
    return session;
  }

  static void execute(Connection session, String script) throws SQLException {
    try (Statement statement = session.createStatement()) {
      statement.execute(script);
    }
  }

  Connection connect(String to) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres".formatted(server.port(), to));
  }

  List<String> sql(String script) {
    return server.sql(database, script);
  }

  void editTarget(String script) throws SQLException {
    try (Connection session =
        lake.isEmpty()
            ? DriverManager.getConnection("jdbc:duckdb:" + box.folder.resolve("warehouse.duckdb"))
            : connect(lake)) {
      execute(session, script);
    }
  }

  void killLoaders() {
    server.sql(
        "postgres",
        "select pg_terminate_backend(pid) from pg_stat_activity where application_name ilike 'loadlock%%' and datname in ('%s', '%s')"
            .formatted(database, lake));
  }

  JsonNode load() {
    return box.oneRun(0, "load");
  }

  String failure() {
    return box.oneRun(1, "load").get("error").asText();
  }

  List<String> loaded(String columns) {
    return box.json(0, "sql", "select concat_ws(',', %s) from raw.t".formatted(columns))
        .get("rows")
        .valueStream()
        .map(row -> row.get(0).asText())
        .sorted()
        .toList();
  }

  List<String> source(String columns) {
    return sql("select concat_ws(',', %s) from %s".formatted(columns, table)).stream()
        .sorted()
        .toList();
  }

  void assertEqual(String columns) {
    assertThat(loaded(columns)).isEqualTo(source(columns));
  }

  /** {@code missing extra changed}. */
  String verify(int status, String... flags) {
    JsonNode found =
        box.json(
                status, Stream.concat(Stream.of("verify"), Stream.of(flags)).toArray(String[]::new))
            .at("/loads/0");
    return found.get("missing") + " " + found.get("extra") + " " + found.get("changed");
  }
}
