package dev.loadlock.duckdb;

import dev.loadlock.core.table.ColumnType;
import java.util.Locale;
import java.util.Optional;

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

  /** Spelled as the engine's catalog will spell it, so that the next run finds the same type. */
  public static ColumnType listOf(ColumnType element) {
    String spelled =
        switch (element.kind()) {
          case REAL -> "FLOAT";
          case TIMESTAMPTZ -> "TIMESTAMP WITH TIME ZONE";
          default -> name(element).toUpperCase(Locale.ROOT);
        };
    return ColumnType.nativeType(spelled + "[]");
  }

  public static Optional<ColumnType> elementOf(ColumnType type) {
    String name = type.nativeName();
    return name.endsWith("[]")
        ? Optional.of(parse(name.substring(0, name.length() - 2)))
        : Optional.empty();
  }
}
