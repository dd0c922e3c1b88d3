package dev.loadlock.spark.connect;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.sql.Dialect;
import dev.loadlock.sql.Quote;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Spark's spellings, where {@link StandardSql} does not cover them. */
record SparkDialect(ClusterSession cluster) implements Dialect {
  private static final String MICROSECONDS =
      "map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')";
  private static final List<String> UNSAFE =
      List.of(
          "rand",
          "randn",
          "random",
          "randstr",
          "uniform",
          "uuid",
          "shuffle",
          "monotonically_increasing_id",
          "spark_partition_id",
          "input_file_name",
          "input_file_block_start",
          "input_file_block_length",
          "java_method",
          "reflect",
          "try_reflect",
          "identifier");

  @Override
  public String table(TableName table) {
    // A temporary view has no schema.
    return table.schema().isEmpty()
        ? Quote.identifier(table.name())
        : Stream.of(cluster.remote().catalog(), table.schema(), table.name())
            .map(Quote::identifier)
            .collect(joining("."));
  }

  @Override
  public String type(ColumnType type) {
    return SparkTypes.name(type);
  }

  // Spark cannot compare maps, and their plain text has no quotes, so two maps may share one.
  @Override
  public String comparable(String value, ColumnType type) {
    return type.nativeName().contains("map<")
        ? "to_json(" + value + ", " + MICROSECONDS + ")"
        : value;
  }

  @Override
  public String ordered(String value, ColumnType type) {
    return comparable(value, type);
  }

  // The function passes over a NULL, and a sum of bigints would overflow.
  @Override
  public String hash(List<String> values) {
    return values.stream()
        .map(value -> value + ", isnull(" + value + ")")
        .collect(joining(", ", "cast(xxhash64(", ") as decimal(20, 0))"));
  }

  // Java's $ would also match before a last line end.
  @Override
  public String matches(String text, String pattern) {
    return "regexp_like(%s, concat(%s, '\\z'))".formatted(text, pattern);
  }

  @Override
  public String unsafeFunctions(String names) {
    return UNSAFE.stream()
        .map(name -> "(" + Quote.literal(name) + ")")
        .collect(
            joining(
                ", ", "select name from values ", " known (name) where name in (" + names + ")"));
  }

  @Override
  public String columnsOfAnyRelation(TableName table) {
    TableName inLowerCase =
        new TableName(
            table.schema().toLowerCase(Locale.ROOT), table.name().toLowerCase(Locale.ROOT));
    for (TableName name : new LinkedHashSet<>(List.of(table, inLowerCase))) {
      List<Column> columns = cluster.columnsOf(name);
      if (!columns.isEmpty()) {
        return columns.stream()
            .map(
                column ->
                    Stream.of(name.schema(), name.name(), column.name(), column.type().toString())
                        .map(Quote::literal)
                        .collect(joining(", ", "(", ")")))
            .collect(joining(", ", "values ", ""));
      }
    }
    return "select 1 where false";
  }

  @Override
  public String text(String value, ColumnType type) {
    return SparkTypes.text(value, type);
  }

  @Override
  public String array(List<String> values) {
    return "array(" + String.join(", ", values) + ")";
  }

  @Override
  public String element(String array, int position) {
    return "element_at(" + array + ", " + position + ")";
  }

  @Override
  public String repeats(String count) {
    return "lateral explode(sequence(1, " + count + ")) copies";
  }

  @Override
  public RunFailure explain(SQLException failure, boolean showValues) {
    return cluster.explain(Objects.requireNonNullElse(failure.getCause(), failure), showValues);
  }
}
