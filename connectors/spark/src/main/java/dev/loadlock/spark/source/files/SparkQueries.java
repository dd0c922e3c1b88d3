package dev.loadlock.spark.source.files;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.files.reading.Queries;
import dev.loadlock.spark.connect.SparkTypes;
import java.util.List;

/** As {@link Queries}, in Spark's types. */
final class SparkQueries {
  private SparkQueries() {}

  /** One value for each output, then the file's position. */
  static String select(List<String> values, String position, String from) {
    StringBuilder sql = new StringBuilder("select ");
    for (int i = 0; i < values.size(); i++) {
      sql.append(values.get(i)).append(" as ").append(Queries.output(i)).append(", ");
    }
    return sql + position + " as " + Queries.POSITION + " from " + from;
  }

  static String cast(String value, ColumnType type) {
    return "cast(" + value + " as " + SparkTypes.name(type) + ")";
  }
}
