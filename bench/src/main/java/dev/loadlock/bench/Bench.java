package dev.loadlock.bench;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.text.Words;
import dev.loadlock.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Runs each case in turns with its baseline, and prints the medians. */
public final class Bench {
  private static final String LINE = "%-26s %9s %9s %7s %7s %8s %14s%n";
  private static final double NO_TARGET = 0;
  // Cases whose names start with this take minutes and 10 GB of disk, so they run only if named.
  private static final String SCALE = "scale";

  private record Entry(String name, double target, Function<Path, Case> create) {
    boolean isAmong(List<String> wanted) {
      return name.startsWith(SCALE)
          ? wanted.stream().anyMatch(word -> word.startsWith(SCALE) && name.contains(word))
          : wanted.isEmpty() || wanted.stream().anyMatch(name::contains);
    }
  }

  private record Round(Timing baseline, Timing loadlock) {}

  private static final List<Entry> CASES =
      List.of(
          new Entry("small-csv", 3, SmallCsv::new),
          new Entry(
              "many-tables", 2, folder -> new ManyTables(folder, FilesIntoDuckDb.Start.EMPTY)),
          new Entry(
              "many-tables-reload",
              2,
              folder -> new ManyTables(folder, FilesIntoDuckDb.Start.LOADED)),
          new Entry("group-duckdb", 1, folder -> new GroupedTables(folder, Workload.Engine.DUCKDB)),
          new Entry(
              "group-postgres", 1, folder -> new GroupedTables(folder, Workload.Engine.POSTGRES)),
          new Entry(
              "parquet-duckdb",
              1.25,
              folder -> new FilesIntoDuckDb(folder, "parquet", FilesIntoDuckDb.Start.EMPTY)),
          new Entry(
              "parquet-duckdb-reload",
              1.25,
              folder -> new FilesIntoDuckDb(folder, "parquet", FilesIntoDuckDb.Start.LOADED)),
          text("european-csv", 1.8, TextIntoDuckDb.Form.EUROPEAN),
          text("gzipped-csv", 1.5, TextIntoDuckDb.Form.GZIPPED),
          text("flat-jsonl", 1.7, TextIntoDuckDb.Form.FLAT_JSON),
          text("nested-jsonl", 1.8, TextIntoDuckDb.Form.NESTED_JSON),
          text("csv-folders", 1.5, TextIntoDuckDb.Form.FOLDERS),
          new Entry("one-more-file", NO_TARGET, OneMoreFile::new),
          new Entry("workbook", NO_TARGET, WorkbookIntoDuckDb::new),
          new Entry(
              "csv-duckdb",
              1.35,
              folder -> new FilesIntoDuckDb(folder, "csv", FilesIntoDuckDb.Start.EMPTY)),
          new Entry("sftp", 1.3, CsvOverSftp::new),
          new Entry("postgres-duckdb", 2.1, folder -> new PostgresIntoDuckDb(folder, Scale.USUAL)),
          new Entry(
              "csv-postgres",
              1.2,
              folder -> new CsvIntoPostgres(folder, CsvIntoPostgres.Loader.PSQL)),
          new Entry(
              "pgloader",
              NO_TARGET,
              folder -> new CsvIntoPostgres(folder, CsvIntoPostgres.Loader.PGLOADER)),
          new Entry(
              "replace-postgres",
              0.8,
              folder -> new ReplaceInPostgres(folder, ReplaceInPostgres.Table.KEYED)),
          new Entry(
              "keyless-postgres",
              1.3,
              folder -> new ReplaceInPostgres(folder, ReplaceInPostgres.Table.KEYLESS)),
          new Entry(
              "keyless-all-changed",
              NO_TARGET,
              folder -> new ReplaceInPostgres(folder, ReplaceInPostgres.Table.KEYLESS_ALL_CHANGED)),
          new Entry("merge-postgres", NO_TARGET, MergeInPostgres::new),
          new Entry("postgres-postgres", 1.5, PostgresIntoPostgres::new),
          new Entry("parquet-postgres", 1.2, folder -> new FileIntoPostgres(folder, "parquet")),
          new Entry("jsonl-postgres", NO_TARGET, folder -> new FileIntoPostgres(folder, "jsonl")),
          new Entry("gzip-postgres", NO_TARGET, folder -> new FileIntoPostgres(folder, "csv.gz")),
          new Entry(
              "postgres-3m-duckdb",
              2,
              folder -> new PostgresIntoDuckDb(folder, Scale.USUAL, 3_000_000, 12)),
          new Entry(
              "mariadb-duckdb",
              NO_TARGET,
              folder -> new JdbcIntoDuckDb(folder, JdbcIntoDuckDb.Source.MARIADB)),
          new Entry(
              "sqlite-duckdb",
              NO_TARGET,
              folder -> new JdbcIntoDuckDb(folder, JdbcIntoDuckDb.Source.SQLITE)),
          new Entry("verify-postgres", 1, VerifyInPostgres::new),
          new Entry("python-table", 2, PythonIntoDuckDb::new),
          new Entry("http", 1.3, folder -> new CsvOverHttp(folder, 3_600_000)),
          new Entry("rest", 1.5, folder -> new PagedApi(folder, 1000)),
          new Entry("change-capture", 3, CapturedChanges::new),
          new Entry("guards-and-undo", 1.15, GuardsAndUndo::new),
          new Entry(
              "drift-parquet",
              1.1,
              folder -> new DriftCost(folder, DriftCost.Route.PARQUET_INTO_DUCKDB)),
          new Entry(
              "drift-postgres",
              1.1,
              folder -> new DriftCost(folder, DriftCost.Route.CSV_INTO_POSTGRES)),
          new Entry(
              "drift-500-columns",
              1.1,
              folder -> new DriftCost(folder, DriftCost.Route.WIDE_INTO_DUCKDB)),
          new Entry("java-table", NO_TARGET, JavaTableIntoDuckDb::new),
          new Entry("ten-checks", 1.5, TenChecks::new),
          new Entry("dimension-diff-delete", 1.5, ChangedDimension::new),
          command(CommandsOnDuckDb.Work.MERGE, 3),
          command(CommandsOnDuckDb.Work.QUARANTINE, NO_TARGET),
          command(CommandsOnDuckDb.Work.INSPECT, NO_TARGET),
          command(CommandsOnDuckDb.Work.APPROVE, NO_TARGET),
          command(CommandsOnDuckDb.Work.UNDO, NO_TARGET),
          command(CommandsOnDuckDb.Work.PURGE, NO_TARGET),
          command(CommandsOnDuckDb.Work.VERIFY, NO_TARGET),
          new Entry("parquet-folder", NO_TARGET, ParquetIntoFolder::new),
          via(ThroughInterface.Caller.API, "small", 1_000),
          via(ThroughInterface.Caller.API, "large", 2_000_000),
          via(ThroughInterface.Caller.CONSOLE, "small", 1_000),
          via(ThroughInterface.Caller.CONSOLE, "large", 2_000_000),
          via(ThroughInterface.Caller.JAVA, "small", 1_000),
          via(ThroughInterface.Caller.JAVA, "large", 2_000_000),
          via(ThroughInterface.Caller.PYTHON, "small", 1_000),
          via(ThroughInterface.Caller.PYTHON, "large", 500_000),
          s3(ThroughBucket.Role.SOURCE, "small", 1_000),
          s3(ThroughBucket.Role.SOURCE, "large", 2_000_000),
          s3(ThroughBucket.Role.TARGET, "small", 1_000),
          s3(ThroughBucket.Role.TARGET, "large", 2_000_000),
          new Entry("fact-one-day", 2, OneDayOfAFact::new),
          new Entry(SCALE + "-parquet", 12, folder -> tenTimes(folder, "parquet")),
          new Entry(SCALE + "-csv", 12, folder -> tenTimes(folder, "csv")),
          new Entry(
              SCALE + "-postgres",
              12,
              folder -> new TenTimesTheRows(folder, PostgresIntoDuckDb::new)),
          // The pair shows whether Loadlock's own memory grows with the rows.
          new Entry(
              "spark-replace-2m", NO_TARGET, folder -> new ParquetIntoIceberg(folder, 2_000_000)),
          new Entry(
              "spark-replace-20m", 1.5, folder -> new ParquetIntoIceberg(folder, 20_000_000)));

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    List<String> words = List.of(arguments);
    boolean counted = words.size() >= 2 && words.get(0).equals("--rounds");
    int rounds = counted ? Integer.parseInt(words.get(1)) : 5;
    List<String> wanted = words.subList(counted ? 2 : 0, words.size());
    List<Entry> chosen = CASES.stream().filter(entry -> entry.isAmong(wanted)).toList();
    if (chosen.isEmpty() || rounds < 1) {
      System.err.println(
          "usage: scripts/bench [--rounds N] ["
              + CASES.stream().map(Entry::name).collect(joining("|"))
              + "]...\n       scripts/bench server");
      System.exit(2);
    }
    System.out.printf(
        LINE, "Case", "Baseline", "Loadlock", "Ratio", "Target", "Peak MB", "CPU s, each");
    for (Entry entry : chosen) {
      Path folder = Files.createTempDirectory("loadlock-bench-");
      try (Case comparison = entry.create().apply(folder)) {
        print(entry, measure(comparison, rounds));
        comparison.remark().ifPresent(remark -> System.out.println("  " + remark));
      } finally {
        Programs.run(List.of("rm", "-rf", folder.toString()));
      }
    }
  }

  private static Entry text(String name, double target, TextIntoDuckDb.Form form) {
    return new Entry(name, target, folder -> new TextIntoDuckDb(folder, form));
  }

  private static Case tenTimes(Path folder, String format) {
    return new TenTimesTheRows(
        folder,
        (own, scale) -> new FilesIntoDuckDb(own, format, FilesIntoDuckDb.Start.EMPTY, scale));
  }

  private static Entry command(CommandsOnDuckDb.Work work, double target) {
    return new Entry(
        Words.keyword(work) + "-duckdb", target, folder -> new CommandsOnDuckDb(folder, work));
  }

  private static Entry via(ThroughInterface.Caller caller, String size, long rows) {
    String name = "via-" + Words.keyword(caller) + "-" + size;
    return new Entry(name, NO_TARGET, folder -> new ThroughInterface(folder, caller, rows));
  }

  private static Entry s3(ThroughBucket.Role role, String size, long rows) {
    String name = "s3-" + Words.keyword(role) + "-" + size;
    return new Entry(name, NO_TARGET, folder -> new ThroughBucket(folder, role, rows));
  }

  private static List<Round> measure(Case comparison, int rounds) throws Exception {
    comparison.prepare();
    List<Round> results = new ArrayList<>();
    for (int round = 0; round <= rounds; round++) {
      results.add(new Round(comparison.baseline(), comparison.loadlock()));
    }
    comparison.verify();
    // The first round only warms the caches, and loads the table for a reload.
    return results.subList(1, results.size());
  }

  private static void print(Entry entry, List<Round> rounds) {
    System.out.printf(
        LINE,
        entry.name(),
        String.format(Locale.ROOT, "%.2f s", median(rounds, round -> round.baseline().seconds())),
        String.format(Locale.ROOT, "%.2f s", median(rounds, round -> round.loadlock().seconds())),
        String.format(
            Locale.ROOT,
            "%.2fx",
            median(rounds, round -> round.loadlock().seconds() / round.baseline().seconds())),
        entry.target() == NO_TARGET ? "none" : entry.target() + "x",
        rounds.stream().mapToLong(round -> round.loadlock().megabytes()).max().orElseThrow(),
        String.format(
            Locale.ROOT,
            "%.2f, %.2f",
            median(rounds, round -> round.baseline().cpuSeconds()),
            median(rounds, round -> round.loadlock().cpuSeconds())));
  }

  private static double median(List<Round> rounds, ToDoubleFunction<Round> figure) {
    double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
