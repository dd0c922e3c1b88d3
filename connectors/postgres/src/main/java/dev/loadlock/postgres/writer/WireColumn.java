package dev.loadlock.postgres.writer;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.sql.Quote;
import java.sql.SQLException;
import java.util.UUID;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;

/**
 * A column on its way from DuckDB into a binary COPY. The engine does the arithmetic, for a whole
 * vector at a time, so that little is left but to copy bytes.
 *
 * @param value the DuckDB expression that yields it in {@code form}
 */
record WireColumn(Column column, String value, Form form) {
  private static final long MICROS_UNTIL_2000 = 946_684_800_000_000L;
  private static final int DIGITS_OF_A_LONG = 18;

  /** What the engine hands over. */
  enum Form {
    BOOLEAN(DuckDBColumnType.BOOLEAN),
    SHORT(DuckDBColumnType.SMALLINT),
    INT(DuckDBColumnType.INTEGER),
    LONG(DuckDBColumnType.BIGINT),
    FLOAT(DuckDBColumnType.FLOAT),
    DOUBLE(DuckDBColumnType.DOUBLE),
    DECIMAL(DuckDBColumnType.DECIMAL),
    DECIMAL_TEXT(DuckDBColumnType.VARCHAR),
    TEXT(DuckDBColumnType.VARCHAR),
    BASE64(DuckDBColumnType.VARCHAR);

    private final DuckDBColumnType type;

    Form(DuckDBColumnType type) {
      this.type = type;
    }
  }

  static WireColumn of(Column read, DeclaredColumn stored) {
    String name = Quote.identifier(read.name());
    String text = "cast(" + name + " as varchar)";
    return switch (read.type().kind()) {
      case BOOLEAN -> new WireColumn(read, name, Form.BOOLEAN);
      case SMALLINT -> new WireColumn(read, name, Form.SHORT);
      case INTEGER -> new WireColumn(read, name, Form.INT);
      case BIGINT -> new WireColumn(read, name, Form.LONG);
      case REAL -> new WireColumn(read, name, Form.FLOAT);
      case DOUBLE -> new WireColumn(read, name, Form.DOUBLE);
      case DECIMAL ->
          read.type().precision() <= DIGITS_OF_A_LONG
              ? new WireColumn(read, name, Form.DECIMAL)
              : new WireColumn(read, text, Form.DECIMAL_TEXT);
      case DATE ->
          new WireColumn(
              read,
              orInfinite(
                  name, "cast(" + name + " - date '2000-01-01' as integer)", Integer.MAX_VALUE),
              Form.INT);
      case TIME -> new WireColumn(read, "epoch_us(" + name + ")", Form.LONG);
      case TIMESTAMP, TIMESTAMPTZ ->
          new WireColumn(
              read,
              orInfinite(name, "epoch_us(" + name + ") - " + MICROS_UNTIL_2000, Long.MAX_VALUE),
              Form.LONG);
      case UUID ->
          new WireColumn(read, "to_base64(unhex(replace(" + text + ", '-', '')))", Form.BASE64);
      case BINARY -> new WireColumn(read, "to_base64(" + name + ")", Form.BASE64);
      case TEXT, JSON, TIMESTAMP_NS -> new WireColumn(read, text, Form.TEXT);
      case NATIVE ->
          new WireColumn(
              read,
              StoredTypes.isNested(read.type()) ? nested(name, read.type(), stored) : text,
              Form.TEXT);
    };
  }

  String name() {
    return column.name();
  }

  boolean isText() {
    return form.type == DuckDBColumnType.VARCHAR;
  }

  DuckDBLogicalType engineType() throws SQLException {
    return form == Form.DECIMAL
        ? DuckDBLogicalType.decimal(column.type().precision(), column.type().scale())
        : DuckDBLogicalType.of(form.type);
  }

  // PostgreSQL's infinities are the ends of the integer that counts from the year 2000.
  private static String orInfinite(String name, String finite, long highest) {
    return "case when isinf(%s) then if(%s > '2000-01-01', %d, -%d - 1) else %s end"
        .formatted(name, name, highest, highest, finite);
  }

  private static String nested(String name, ColumnType type, DeclaredColumn stored) {
    if (!stored.type().endsWith("[]")
        || !type.nativeName().matches("[^\\[]+\\[\\d*]")
        || type.nativeName().matches("(STRUCT|MAP|UNION).*")) {
      return "cast(to_json(" + name + ") as varchar)";
    }
    String element =
        "coalesce('\"' || replace(replace(cast(element as varchar), '\\', '\\\\'), '\"', '\\\"') || '\"', 'NULL')";
    return "case when %s is not null then '{' || coalesce(array_to_string(list_transform(%s, lambda element: %s), ','), '') || '}' end"
        .formatted(name, name, element);
  }
}
