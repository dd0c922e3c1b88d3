package dev.loadlock.bench;

import dev.loadlock.sql.Quote;
import dev.loadlock.testkit.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A database in which Loadlock loads a CSV file as {@code raw.t}, and a baseline as {@code bare}.
 */
record PostgresWarehouse(Path folder, String database) {
  static final int ROWS = 1_000_000;
  static final int COLUMNS = 12;
  static final String FILE = "rows.csv";
  static final String COPY = "\\copy bare from '" + FILE + "' (format csv, header)";

  /** Creates the database and the project, and writes a query's rows to the file. */
  void prepare(String rows) throws Exception {
    PostgresServer server = PostgresServer.shared();
    server.sql("postgres", "create database " + database);
    BareDuckDb.run(
        folder.resolve("bare.duckdb"),
        "copy (" + rows + ") to " + Quote.literal(folder.resolve(FILE).toString()));
    Files.writeString(
        folder.resolve("loadlock.toml"),
        "[connections.dw]\n%s[targets.dw]\nconnection = 'dw'\n[sources.t]\nkind = 'files'\npath = '%s'\n%s"
            .formatted(server.connectionSettings(database, "postgres"), FILE, Workload.CHECKS));
  }

  List<String> sql(String script) {
    return PostgresServer.shared().sql(database, script);
  }

  /** Fails unless both tables hold the rows of this query. */
  void verify(String rows) {
    String expected = checksum("(" + rows + ") source");
    Workload.verify(expected, checksum("bare"));
    Workload.verify(expected, checksum("raw.t"));
  }

  private String checksum(String table) {
    return sql(Workload.checksum(table, COLUMNS, Workload.Engine.POSTGRES)).get(0);
  }
}
