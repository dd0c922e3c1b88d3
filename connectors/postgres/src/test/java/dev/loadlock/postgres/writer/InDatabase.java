package dev.loadlock.postgres.writer;

import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.project.Connectors;
import dev.loadlock.testkit.DatabaseRig;
import dev.loadlock.testkit.Polling;
import dev.loadlock.testkit.PostgresServer;
import dev.loadlock.testkit.Rig;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new database for each test, and ways to load {@code raw.t} in it. */
abstract class InDatabase {
  static final String APPEND = "write_strategy = 'append'";
  static final String MERGE = "write_strategy = 'merge'\nunique_key = ['id']";

  final PostgresFixture database = PostgresFixture.create();
  Path folder;
  Rig rig;
  String connection = database.connectionSettings();

  @BeforeEach
  void startEmpty(@TempDir Path empty) {
    folder = empty;
    rig = new Rig(database, folder);
  }

  /** Loads the rows of a DuckDB query. */
  RunOutcome loadQuery(String query, String... settings) {
    return new DatabaseRig(
            folder,
            new Connectors(
                List.of(new QuerySource(query, folder)),
                List.of(),
                List.of(new PostgresTargetKind())),
            "[targets.only]\nconnection = 'only'\n[connections.only]\n%s\n[sources.t]\nkind = 'query'\n%s"
                .formatted(connection, String.join("\n", settings)))
        .run("t");
  }

  RunOutcome undoNewest() {
    return rig.undo(
        "t", sql("select attempt_id from _loadlock.commits order by generation desc").get(0));
  }

  /** Runs statements in psql, and returns the rows with commas between their cells. */
  List<String> sql(String script) {
    return PostgresServer.shared().sql(database.database(), script);
  }

  void createTable(String columns) {
    database.execute("create schema raw; create table raw.t (" + columns + ")");
  }

  List<String> declaredTypes() {
    return sql(
        "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'raw.t'::regclass and attnum > 0 order by attnum");
  }

  /** Waits until a query yields a row. */
  void await(String query) {
    Polling.until(() -> !sql(query).isEmpty());
  }
}
