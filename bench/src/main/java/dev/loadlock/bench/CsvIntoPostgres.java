package dev.loadlock.bench;

import dev.loadlock.sql.Quote;
import dev.loadlock.testkit.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** A first load of 1M rows of 12 columns, against {@code psql \copy} into an empty table. */
record CsvIntoPostgres(Path folder) implements Case {
  private static final int COLUMNS = 12;
  private static final String DATABASE = "bench_target";

  @Override
  public void prepare() throws Exception {
    PostgresServer server = PostgresServer.shared();
    server.sql("postgres", "create database " + DATABASE);
    BareDuckDb.run(
        folder.resolve("bare.duckdb"),
        "copy ("
            + Workload.rows(1_000_000, COLUMNS)
            + ") to "
            + Quote.literal(folder.resolve("rows.csv").toString()));
    Files.writeString(
        folder.resolve("loadlock.toml"),
        "[connections.dw]\n"
            + server.connectionSettings(DATABASE, "postgres")
            + "[targets.dw]\nconnection = 'dw'\n[sources.t]\nkind = 'files'\npath = 'rows.csv'\n"
            + Workload.CHECKS);
  }

  @Override
  public Timing baseline() throws Exception {
    PostgresServer.shared()
        .sql(
            DATABASE,
            "drop table if exists bare; create table bare with (autovacuum_enabled = off) as "
                + Workload.rows(0, COLUMNS)
                + "; checkpoint");
    return Timing.of(
        folder, Psql.command(DATABASE, "\\copy bare from 'rows.csv' (format csv, header)"));
  }

  @Override
  public Timing loadlock() throws Exception {
    PostgresServer.shared().sql(DATABASE, "drop schema if exists raw cascade; checkpoint");
    return Workload.load(folder);
  }

  @Override
  public void verify() {
    UnaryOperator<String> checksum =
        table ->
            PostgresServer.shared()
                .sql(DATABASE, Workload.checksum(table, COLUMNS, Workload.Engine.POSTGRES))
                .get(0);
    Workload.verify(checksum.apply("bare"), checksum.apply("raw.t"));
  }
}
