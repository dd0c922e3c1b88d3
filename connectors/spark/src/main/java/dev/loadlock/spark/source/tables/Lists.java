package dev.loadlock.spark.source.tables;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.duckdb.DuckDbTypes;
import dev.loadlock.spark.connect.SparkTypes;

/** Translates lists of plain values. A survey names them as the embedded engine does. */
final class Lists {
  private Lists() {}

  static ColumnType inSpark(ColumnType element) {
    return ColumnType.nativeType(
        SparkTypes.ENGINE, "array<" + SparkTypes.name(SparkTypes.stored(element)) + ">");
  }

  /** A survey's type, as Spark names it. */
  static ColumnType fromSurvey(ColumnType type) {
    return DuckDbTypes.elementOf(type).map(Lists::inSpark).orElse(type);
  }

  /** A table's type, as a survey names it. */
  static ColumnType forSurvey(ColumnType type) {
    return SparkTypes.elementOf(type).map(DuckDbTypes::listOf).orElse(type);
  }
}
