package dev.loadlock.spark;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.TargetKind;
import dev.loadlock.spark.connect.ClusterSession;
import dev.loadlock.spark.connect.Remote;
import dev.loadlock.spark.iceberg.IcebergTable;
import dev.loadlock.spark.target.SparkTarget;
import dev.loadlock.testkit.Faults;
import dev.loadlock.testkit.Rig;
import dev.loadlock.testkit.TargetFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A catalog of its own on the shared server. */
final class SparkFixture implements TargetFixture {
  private final Path folder;

  SparkFixture(Path folder) {
    this.folder = folder;
  }

  @Override
  public TargetKind kind(Faults faults) {
    return new SparkTargetKind(faults);
  }

  @Override
  public String connectionSettings() {
    return SparkServer.shared().connectionSettings(folder);
  }

  /** Works as another user of the catalog would. */
  <T> T asAnother(Function<ClusterSession, T> work) {
    Remote remote = ((SparkTarget) new Rig(this, folder).load().target()).remote();
    try (ClusterSession cluster = remote.open(new Cancellation())) {
      return work.apply(cluster);
    }
  }

  @Override
  public void execute(String sql) {
    for (String statement : sql.split(";", -1)) {
      asAnother(cluster -> cluster.sql(true).execute(statement));
    }
  }

  @Override
  public String inItsDialect(String sql) {
    return sql.replaceAll("generate_series\\(([^)]*)\\)", "explode(sequence($1))")
        .replace("varchar default 'mine'", "string");
  }

  @Override
  public int runsOutOf(int usual) {
    return usual / 6 + 3;
  }

  @Override
  public List<String> tables(Function<String, List<String>> query) {
    return Stream.concat(
            names("raw", "*"), copies().filter(copy -> !copy.matches(".*_(undo|held)_.*")))
        .sorted()
        .toList();
  }

  @Override
  public List<String> keptTables(Function<String, List<String>> query) {
    return copies().toList();
  }

  /** Every branch but main, and every table in {@code _loadlock} but the ledgers. */
  Stream<String> copies() {
    Stream<String> branches =
        Stream.of("raw", "mart")
            .flatMap(schema -> names(schema, "*").map(name -> new TableName(schema, name)))
            .flatMap(
                table ->
                    asAnother(cluster -> new IcebergTable(cluster, table).branches())
                        .keySet()
                        .stream()
                        .filter(branch -> !branch.equals("main"))
                        .map(branch -> table + ".branch_" + branch));
    return Stream.concat(
        branches,
        names("_loadlock", "*")
            .filter(name -> !name.endsWith("_ledger"))
            .map("_loadlock."::concat));
  }

  Stream<String> names(String schema, String pattern) {
    return asAnother(cluster -> IcebergTable.like(cluster, schema, pattern)).stream()
        .map(table -> table.name().name());
  }
}
