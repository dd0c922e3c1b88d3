package dev.loadlock.bench;

import dev.loadlock.sql.Quote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** 5M rows of 12 columns, against a bare {@code CREATE TABLE AS} of the same file. */
record FilesIntoDuckDb(Path folder, String format, Start start) implements Case {
  private static final int COLUMNS = 12;

  /** Whether the table is there before each run. */
  enum Start {
    EMPTY,
    LOADED
  }

  @Override
  public void prepare() throws Exception {
    BareDuckDb.run(
        folder.resolve("bare.duckdb"),
        "copy (" + Workload.rows(5_000_000, COLUMNS) + ") to " + file());
    configure(Workload.CHECKS);
  }

  void configure(String settings) throws IOException {
    Files.writeString(
        folder.resolve("loadlock.toml"),
        "[sources.t]\nkind = 'files'\npath = " + file() + "\n" + settings);
  }

  @Override
  public Timing baseline() throws Exception {
    return BareDuckDb.time(folder, database("bare"), "create or replace table t as from " + file());
  }

  @Override
  public Timing loadlock() throws Exception {
    database("warehouse");
    return Workload.load(folder);
  }

  @Override
  public void verify() throws SQLException {
    Path warehouse = folder.resolve("warehouse.duckdb");
    Workload.verify(
        BareDuckDb.run(
            warehouse,
            Workload.checksum(
                "(" + Workload.rows(5_000_000, COLUMNS) + ")", COLUMNS, Workload.Engine.DUCKDB)),
        BareDuckDb.run(warehouse, Workload.checksum("raw.t", COLUMNS, Workload.Engine.DUCKDB)));
  }

  private Path database(String name) throws IOException {
    Path database = folder.resolve(name + ".duckdb");
    if (start == Start.EMPTY) {
      Files.deleteIfExists(database);
    }
    return database;
  }

  private String file() {
    return Quote.literal(folder.resolve("rows." + format).toString());
  }
}
