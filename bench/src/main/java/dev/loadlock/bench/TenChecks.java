package dev.loadlock.bench;

import java.nio.file.Files;
import java.nio.file.Path;

/** A first load of Parquet into DuckDB with ten row-level checks, against the same with one. */
record TenChecks(Path folder) implements Case {
  private static final String ONE = "checks.not_null = ['id']";
  private static final String TEN =
      """
      checks.not_null = ['id', 'amount', 'c2']
      checks.range = { amount = { min = 0 }, c3 = { min = 2020-01-01, max = 2030-01-01 } }
      checks.accepted_values = { c5 = [true, false] }
      checks.matches = { c2 = 'customer \\d+' }
      checks.references = { c7 = 'main.codes.code' }
      checks.expression = { small = 'c9 < 10', later = "c4 >= date '2024-01-01'" }
      """;

  @Override
  public void prepare() throws Exception {
    files().prepare();
  }

  @Override
  public Timing baseline() throws Exception {
    return load(ONE);
  }

  @Override
  public Timing loadlock() throws Exception {
    return load(TEN);
  }

  @Override
  public void verify() throws Exception {
    files().verify();
  }

  private Timing load(String checks) throws Exception {
    Path warehouse = folder.resolve("warehouse.duckdb");
    Files.deleteIfExists(warehouse);
    BareDuckDb.run(warehouse, "create table codes as select range as code from range(97)");
    files().configure(checks);
    return Workload.load(folder);
  }

  private FilesIntoDuckDb files() {
    return new FilesIntoDuckDb(folder, "parquet", FilesIntoDuckDb.Start.EMPTY);
  }
}
