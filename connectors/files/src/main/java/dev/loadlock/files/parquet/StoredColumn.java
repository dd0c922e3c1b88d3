package dev.loadlock.files.parquet;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.duckdb.DuckDbTypes;
import dev.loadlock.files.reading.Queries;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A Parquet column as an expression of the engine.
 *
 * @param type that of {@code value}
 * @param choices the types that a table can store it in, the best first; the last always holds it
 */
record StoredColumn(String value, ColumnType type, List<ColumnType> choices) {
  static final ColumnType NULLS = ColumnType.nativeType("\"NULL\"");
  static final ColumnType TIME_NS = ColumnType.nativeType("TIME_NS");
  static final ColumnType TIMESTAMPTZ_NS = ColumnType.nativeType("TIMESTAMPTZ_NS");

  /** Types that DuckDB 1.0 does not know, inside a list, a map or a struct. */
  private static final Pattern TOO_NEW =
      Pattern.compile("(VARIANT|GEOMETRY|TIME_NS|TIMESTAMPTZ_NS|\"NULL\")[,)(\\[]");

  /** {@code engineType} is spelled as {@code DESCRIBE} does. */
  static StoredColumn of(String name, String engineType) {
    ColumnType type = DuckDbTypes.parse(engineType);
    return switch (engineType.replaceFirst("^GEOMETRY\\(.*\\)$", "GEOMETRY")) {
      case "TINYINT", "UTINYINT" -> cast(name, ColumnType.SMALLINT);
      case "USMALLINT" -> cast(name, ColumnType.INTEGER);
      case "UINTEGER" -> cast(name, ColumnType.BIGINT);
      case "UBIGINT" -> cast(name, ColumnType.decimal(20, 0));
      case "TIMESTAMP_S", "TIMESTAMP_MS" -> cast(name, ColumnType.TIMESTAMP);
      case "VARIANT" -> cast(name, ColumnType.JSON);
      case "GEOMETRY" -> cast(name, ColumnType.TEXT);
      case "\"NULL\"" -> new StoredColumn(name, NULLS, List.of());
      case "TIME_NS" -> new StoredColumn(name, TIME_NS, List.of(ColumnType.TIME, ColumnType.TEXT));
      case "TIMESTAMPTZ_NS" ->
          new StoredColumn(name, TIMESTAMPTZ_NS, List.of(ColumnType.TIMESTAMPTZ, ColumnType.TEXT));
      default ->
          TOO_NEW.matcher(engineType).find()
              ? cast(name, ColumnType.JSON)
              : new StoredColumn(name, type, List.of(type));
    };
  }

  private static StoredColumn cast(String name, ColumnType type) {
    return new StoredColumn(Queries.cast(name, type), type, List.of(type));
  }
}
