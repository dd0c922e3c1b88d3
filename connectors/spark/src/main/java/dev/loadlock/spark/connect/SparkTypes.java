package dev.loadlock.spark.connect;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.sql.Quote;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Translates between column types and Spark's. Lists, maps and structs are native to Spark. */
public final class SparkTypes {
  public static final String ENGINE = "spark";

  private static final Map<DataType, ColumnType> PLAIN =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, ColumnType.BOOLEAN),
          Map.entry(DataTypes.ByteType, ColumnType.SMALLINT),
          Map.entry(DataTypes.ShortType, ColumnType.SMALLINT),
          Map.entry(DataTypes.IntegerType, ColumnType.INTEGER),
          Map.entry(DataTypes.LongType, ColumnType.BIGINT),
          Map.entry(DataTypes.FloatType, ColumnType.REAL),
          Map.entry(DataTypes.DoubleType, ColumnType.DOUBLE),
          Map.entry(DataTypes.StringType, ColumnType.TEXT),
          Map.entry(DataTypes.DateType, ColumnType.DATE),
          Map.entry(DataTypes.TimestampNTZType, ColumnType.TIMESTAMP),
          Map.entry(DataTypes.TimestampType, ColumnType.TIMESTAMPTZ),
          Map.entry(DataTypes.BinaryType, ColumnType.BINARY));

  private SparkTypes() {}

  public static List<Column> columns(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(field -> new Column(field.name(), of(field.dataType())))
        .toList();
  }

  /** Intervals, variants and whatever else Iceberg cannot hold are text. */
  public static ColumnType of(DataType type) {
    if (type instanceof DecimalType decimal) {
      return ColumnType.decimal(decimal.precision(), decimal.scale());
    }
    if (type instanceof ArrayType array) {
      return ColumnType.nativeType(ENGINE, "array<" + part(array.elementType()) + ">");
    }
    if (type instanceof MapType map) {
      return ColumnType.nativeType(
          ENGINE, "map<" + part(map.keyType()) + ", " + part(map.valueType()) + ">");
    }
    if (type instanceof StructType struct) {
      return ColumnType.nativeType(
          ENGINE,
          Arrays.stream(struct.fields())
              .map(field -> Quote.identifier(field.name()) + ": " + part(field.dataType()))
              .collect(joining(", ", "struct<", ">")));
    }
    return PLAIN.getOrDefault(type, ColumnType.TEXT);
  }

  private static String part(DataType type) {
    return name(stored(of(type)));
  }

  public static boolean isNested(ColumnType type) {
    return type.engine().equals(ENGINE);
  }

  /** The type of a list's elements. Empty for any other type, and if they are nested too. */
  public static Optional<ColumnType> elementOf(ColumnType type) {
    if (!isNested(type) || !type.nativeName().startsWith("array<")) {
      return Optional.empty();
    }
    String element = type.nativeName().substring("array<".length(), type.nativeName().length() - 1);
    return PLAIN.values().stream()
        .filter(plain -> name(plain).equals(element))
        .findFirst()
        .or(() -> ColumnType.parse(element));
  }

  /** The type in which an Iceberg table holds such values, if they all fit; else they are text. */
  public static ColumnType stored(ColumnType offered) {
    return switch (offered.kind()) {
      case SMALLINT -> ColumnType.INTEGER;
      case TIMESTAMP_NS -> ColumnType.TIMESTAMP;
      case TIME, UUID, JSON -> ColumnType.TEXT;
      case NATIVE ->
          isNested(offered)
              ? offered
              : offered.nativeName().matches("U?(TINY|SMALL|BIG|HUGE)INT|UINTEGER|BIGNUM")
                  ? ColumnType.decimal(ColumnType.MAX_PRECISION, 0)
                  : ColumnType.TEXT;
      default -> offered;
    };
  }

  /**
   * As {@link StandardSql} takes it. A type that Spark lacks is spelled as the one that stores it.
   */
  public static String name(ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT, BOOLEAN, INTEGER, BIGINT, DECIMAL, DOUBLE, DATE, BINARY -> type.toString();
      case REAL -> "float";
      case TEXT -> "string";
      case TIMESTAMP -> "timestamp_ntz";
      case TIMESTAMPTZ -> "timestamp_ltz";
      default -> isNested(type) ? type.nativeName() : name(stored(type));
    };
  }

  /** A value as text: an instant with its offset, and what is nested as JSON. */
  public static String text(String value, ColumnType type) {
    if (isNested(type)) {
      return "to_json(%s, map('ignoreNullFields', 'false', 'timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSx', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))"
          .formatted(value);
    }
    return type.equals(ColumnType.TIMESTAMPTZ)
        ? "concat(cast(timestamp_ntz '1970-01-01 00:00:00' + interval '0.000001' second * unix_micros(%s) as string), '+00')"
            .formatted(value)
        : "cast(" + value + " as string)";
  }
}
