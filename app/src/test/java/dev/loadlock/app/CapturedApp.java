package dev.loadlock.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database of its own, and a project whose source {@code app} captures its tables' changes. */
final class CapturedApp {
  static final String TEN_ROWS =
      "create table t (id int primary key, v text); insert into t select i, 'a' from generate_series(1, 10) i;";

  /** An expression for a text that is stored out of line, since it does not compress. */
  static final String LONG_TEXT =
      "(select string_agg(md5(random() || '' || n), '') from generate_series(1, 300) n)";

  enum Into {
    DUCKDB,
    POSTGRES
  }

  final PostgresServer server;
  final Sandbox box;
  final String database;
  final String slot;
  String connection;
  private final String lake;
  private final String target;

  CapturedApp(Path folder, Into into, String script) {
    this(PostgresServer.shared(), folder, into, script);
  }

  CapturedApp(PostgresServer server, Path folder, Into into, String script) {
    this.server = server;
    box = new Sandbox(folder);
    database = server.createDatabase(script);
    slot = "slot_" + database;
    connection = server.connectionSettings(database, "postgres");
    lake = into == Into.DUCKDB ? "" : server.createDatabase("select");
    target =
        into == Into.DUCKDB
            ? ""
            : "[targets.lake]\nconnection = 'lake'\n[connections.lake]\n"
                + server.connectionSettings(lake, "postgres");
    configure();
  }

  /** The lines follow the source's own. Without an entry in tables, it has every table. */
  void configure(String... lines) {
    box.write(
        "loadlock.toml",
        "%s[connections.app]\n%s[sources.app]\nkind = 'postgres_cdc'\nconnection = 'app'\nslot = '%s'\n%s"
            .formatted(target, connection, slot, String.join("\n", lines)));
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres".formatted(server.port(), database));
  }

  /** Returns the rows of the first statement, with commas between their cells. */
  List<String> sql(String script) {
    try (Connection session = connect();
        Statement statement = session.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(script)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          List<String> cells = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            cells.add(result.getString(i));
          }
          rows.add(String.join(",", cells));
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(script, e);
    }
  }

  /** Runs statements in a PostgreSQL target. */
  void editTarget(String script) {
    server.sql(lake, script);
  }

  JsonNode load(String... flags) {
    List<String> arguments = new ArrayList<>(List.of("load", "app__t"));
    arguments.addAll(List.of(flags));
    return box.oneRun(0, arguments.toArray(String[]::new));
  }

  /** The message of a run that must end with this status. */
  String failure(int status) {
    return box.oneRun(status, "load", "app__t").get("error").asText();
  }

  List<String> loaded(String table, String columns) {
    return box.json(0, "sql", "select %s from raw.app__%s order by id".formatted(columns, table))
        .get("rows")
        .valueStream()
        .map(row -> row.valueStream().map(JsonNode::asText).collect(joining(",")))
        .toList();
  }

  List<String> source(String table, String columns) {
    return sql("select %s from %s order by id".formatted(columns, table));
  }

  void assertEqual(String table, String columns) {
    assertThat(loaded(table, columns)).isEqualTo(source(table, columns));
  }

  String endOfWal() {
    return sql("select pg_current_wal_flush_lsn()").get(0);
  }

  boolean slotHasReached(String lsn) {
    return !sql("select from pg_replication_slots where slot_name = '%s' and confirmed_flush_lsn >= '%s'"
            .formatted(slot, lsn))
        .isEmpty();
  }

  /** The real command, whose output goes to the file {@code follow.log}. */
  Process follow() throws IOException {
    return new ProcessBuilder(Sandbox.ROOT.resolve("loadlock").toString(), "load", "--follow")
        .directory(box.folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(box.folder.resolve("follow.log").toFile())
        .start();
  }
}
