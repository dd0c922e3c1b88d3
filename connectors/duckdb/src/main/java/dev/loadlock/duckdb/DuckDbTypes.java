package dev.loadlock.duckdb;

import dev.loadlock.core.table.ColumnType;

/** Translates between column types and DuckDB's names for them. */
public final class DuckDbTypes {
  private DuckDbTypes() {}

  public static String name(ColumnType type) {
    return switch (type.kind()) {
      case TEXT -> "varchar";
      case BINARY -> "blob";
      default -> type.toString();
    };
  }

  /** False of a type that Parquet would change. */
  public static boolean isPortable(ColumnType type) {
    return DuckDbSourceColumn.isPortable(type);
  }

  /** Reads a type as {@code DESCRIBE} and the catalog spell it. */
  public static ColumnType parse(String name) {
    return name.equals("FLOAT")
        ? ColumnType.REAL
        : ColumnType.parse(name).orElseGet(() -> ColumnType.nativeType(name));
  }
}
