package dev.loadlock.bench;

import static java.util.stream.Collectors.joining;

import dev.loadlock.sql.Quote;
import dev.loadlock.testkit.PostgresServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The data and commands that the cases share. The SQL is valid in DuckDB and in PostgreSQL. */
final class Workload {
  static final String CHECKS =
      "checks = { unique = ['id'], not_null = ['id', 'amount'], min_rows = 1, max_row_drop = '20%' }\n";

  // In a query over the numbers i. Values are spread out, so they compress like real ones.
  private static final List<String> VALUES =
      List.of(
          "cast(i * 7919 % 1000003 as bigint)",
          "cast(i * 104729 % 9999991 * 0.01 as decimal(18,2))",
          "'customer ' || i * 31 % 200003",
          "date '2020-01-01' + cast(i * 13 % 2000 as integer)",
          "timestamp '2024-01-01' + i * 37 % 31536000 * interval '1 second'",
          "i % 3 = 0",
          "substr(md5(cast(i as varchar)), 1, 20) || 'x'",
          "cast(i % 97 as bigint)",
          "case when i % 10 > 0 then 'region ' || i % 23 end",
          "cast(i * 613 % 100000 * 0.0001 as decimal(18,4))",
          "'note ' || i * 17 % 50021 || ' for the order'");

  private Workload() {}

  /** A query for a table with an {@code id}, an {@code amount} and further mixed columns. */
  static String rows(long count, int columns) {
    return IntStream.range(0, columns - 1)
        .mapToObj(
            n ->
                VALUES.get(n % VALUES.size()).replaceAll("\\bi\\b", "(i + " + n + ")")
                    + (n == 1 ? " as amount" : " as c" + n))
        .collect(
            joining(
                ", ",
                "select i as id, ",
                " from generate_series(cast(1 as bigint), " + count + ") numbers (i)"));
  }

  /** A query for a checksum of every value, which does not depend on the engine or on row order. */
  static String checksum(String table, int columns, Engine engine) {
    String text = engine == Engine.SPARK ? "string" : "varchar";
    String row =
        IntStream.range(0, columns - 1)
            .mapToObj(n -> "cast(" + (n == 1 ? "amount" : "c" + n) + " as " + text + ")")
            .collect(joining(", ", "substr(md5(concat_ws('|', id, ", ")), 1, 8)"));
    String number =
        switch (engine) {
          case DUCKDB -> "cast('0x' || " + row + " as bigint)";
          case POSTGRES -> "cast(cast('x' || " + row + " as bit(32)) as bigint)";
          case SPARK -> "cast(conv(" + row + ", 16, 10) as bigint)";
        };
    return "select count(*) || ':' || sum(" + number + ") from " + table;
  }

  enum Engine {
    DUCKDB,
    POSTGRES,
    SPARK
  }

  static void verify(String expected, String loaded) {
    if (!expected.equals(loaded)) {
      throw new IllegalStateException(
          "The loaded table's checksum is " + loaded + ", and the source's is " + expected);
    }
  }

  /** Fails unless {@code raw.t} in this folder's warehouse has a query's rows. */
  static void verifyInDuckDb(Path folder, String rows, int columns) throws SQLException {
    verify(inWarehouse(folder, "(" + rows + ")", columns), inWarehouse(folder, "raw.t", columns));
  }

  /** This and the next two return a table's checksum. */
  static String inWarehouse(Path folder, String table, int columns) throws SQLException {
    return inDuckDb(folder.resolve("warehouse.duckdb"), table, columns);
  }

  static String inDuckDb(Path database, String table, int columns) throws SQLException {
    return BareDuckDb.run(database, checksum(table, columns, Engine.DUCKDB));
  }

  static String inPostgres(String database, String table, int columns) {
    return PostgresServer.shared().sql(database, checksum(table, columns, Engine.POSTGRES)).get(0);
  }

  static void export(Path folder, String rows, Path file) throws SQLException {
    String copy = "copy (" + rows + ") to " + Quote.literal(file.toString());
    BareDuckDb.run(folder.resolve("bare.duckdb"), copy);
  }

  static void configure(Path folder, String project) throws IOException {
    Files.writeString(folder.resolve("loadlock.toml"), project);
  }

  /** The settings of the load {@code t}, to which more can be appended. */
  static String filesSource(String path) {
    return "[sources.t]\nkind = 'files'\npath = '" + path + "'\n" + CHECKS;
  }

  /** The settings of a connection to a database on the shared PostgreSQL server. */
  static String connection(String name, String database) {
    String settings = PostgresServer.shared().connectionSettings(database, "postgres");
    return "[connections." + name + "]\n" + settings;
  }

  /** Returns the copy. */
  static Path restore(Path saved, Path copy) throws IOException {
    Files.copy(saved, copy, StandardCopyOption.REPLACE_EXISTING);
    // Else the timed commit would wait for the copy to reach the disk.
    try (FileChannel file = FileChannel.open(copy, StandardOpenOption.WRITE)) {
      file.force(true);
    }
    return copy;
  }

  static Timing load(Path folder, String... flags) throws IOException, InterruptedException {
    return Timing.of(folder, Stream.concat(loadlock("load").stream(), Stream.of(flags)).toList());
  }

  /** Times a load into a DuckDB file that does not exist. */
  static Timing firstLoad(Path folder) throws IOException, InterruptedException {
    Files.deleteIfExists(folder.resolve("warehouse.duckdb"));
    return load(folder);
  }

  static List<String> loadlock(String... arguments) {
    return Stream.concat(
            Stream.of(Path.of("loadlock").toAbsolutePath().toString()), Stream.of(arguments))
        .toList();
  }
}
