package dev.loadlock.spark.source.tables;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.duckdb.DuckDbTypes;
import dev.loadlock.spark.connect.SparkTypes;
import java.util.stream.Stream;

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
    if (!SparkTypes.isNested(type) || !type.nativeName().startsWith("array<")) {
      return type;
    }
    String element = type.nativeName().substring("array<".length(), type.nativeName().length() - 1);
    return Stream.of(ColumnType.REAL, ColumnType.TIMESTAMP, ColumnType.TIMESTAMPTZ)
        .filter(plain -> SparkTypes.name(plain).equals(element))
        .findFirst()
        .or(() -> ColumnType.parse(element))
        .map(DuckDbTypes::listOf)
        .orElse(type);
  }
}
