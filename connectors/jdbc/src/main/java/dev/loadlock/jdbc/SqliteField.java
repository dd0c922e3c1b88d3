package dev.loadlock.jdbc;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.jdbc.reading.Cells;
import dev.loadlock.jdbc.reading.CursorBounds;
import dev.loadlock.jdbc.reading.JdbcField;
import dev.loadlock.jdbc.reading.JdbcSnapshot;
import dev.loadlock.jdbc.reading.JdbcValueCensus;
import dev.loadlock.jdbc.reading.JdbcValueCensus.Form;
import dev.loadlock.jdbc.reading.Restriction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/**
 * A SQLite column. It may store anything, so its declared type only says what to try first.
 *
 * @param inUtf8 whether the file's text is in UTF-8, whose bytes sort by code point
 */
record SqliteField(String name, String declared, boolean inUtf8, SqliteCensus table)
    implements JdbcField {
  private static final String TIMESTAMP = "DATETIME|TIMESTAMP";
  private static final String DATE = "^DATE$";
  private static final String TIME = "^TIME\\b";

  @Override
  public Optional<ColumnType> fixedType() {
    return Optional.empty();
  }

  @Override
  public Optional<ColumnType> typeOf(JdbcValueCensus values) {
    if (declares("BOOL") && values.areBooleans()) {
      return Optional.of(ColumnType.BOOLEAN);
    }
    Optional<ColumnType> decimal = declaredDecimal();
    if (decimal.isPresent()) {
      return values.preferring(decimal.get());
    }
    if (declares(TIMESTAMP)) {
      return values.preferring(
          ColumnType.TIMESTAMP, ColumnType.TIMESTAMP_NS, ColumnType.TIMESTAMPTZ);
    }
    if (declares(DATE)) {
      return values.preferring(
          ColumnType.DATE, ColumnType.TIMESTAMP, ColumnType.TIMESTAMP_NS, ColumnType.TIMESTAMPTZ);
    }
    return declares(TIME)
        ? values.preferring(ColumnType.TIME)
        : values.commonType().or(this::affinity);
  }

  private Optional<ColumnType> declaredDecimal() {
    return ColumnType.parse(declared).filter(type -> type.kind() == ColumnType.Kind.DECIMAL);
  }

  private Optional<ColumnType> affinity() {
    if (declares("INT")) {
      return Optional.of(ColumnType.BIGINT);
    }
    if (declares("CHAR|CLOB|TEXT")) {
      return Optional.of(ColumnType.TEXT);
    }
    if (declares("BLOB")) {
      return Optional.of(ColumnType.BINARY);
    }
    return declares("REAL|FLOA|DOUB") ? Optional.of(ColumnType.DOUBLE) : Optional.empty();
  }

  private boolean declares(String words) {
    return Pattern.compile(words, Pattern.CASE_INSENSITIVE).matcher(declared).find();
  }

  @Override
  public JdbcValueCensus census(JdbcSnapshot rows) {
    return table.of(this, rows).orElseGet(() -> JdbcField.super.census(rows));
  }

  /** Whether it is declared as text, whose values say nothing more once they are valid UTF-8. */
  boolean isPlainText() {
    return inUtf8
        && affinity().equals(Optional.of(ColumnType.TEXT))
        && !declares(TIME)
        && !declares(TIMESTAMP);
  }

  /**
   * What a column's declaration promises.
   *
   * @param test of one value, in SQL
   * @param example leads to the same type as any values that pass
   */
  record Promise(String test, Object example) {}

  /** Returns empty unless SQLite can tell that a value is of the declared type. */
  Optional<Promise> promise() {
    if (isPlainText()) {
      return Optional.of(new Promise(isStoredAs("text"), ""));
    }
    if (declares(TIMESTAMP) || declares(DATE)) {
      // With a modifier, 30 February comes back as a day in March.
      return Optional.of(
          new Promise(
              "%s(%2$s, '+0 days') = %2$s collate binary and %2$s >= '0001-' collate binary"
                  .formatted(declares(DATE) ? "date" : "datetime", sql()),
              "2000-01-01"));
    }
    Optional<ColumnType> decimal = declaredDecimal();
    if (decimal.isPresent()) {
      return Optional.of(
              new Promise(
                  "typeof(%1$s) in ('integer', 'real') and abs(%1$s * 1e%2$d) < 1e%3$d - 0.5 and round(%1$s * 1e%2$d) / 1e%2$d = %1$s"
                      .formatted(
                          sql(),
                          decimal.get().scale(),
                          Math.min(decimal.get().precision(), Cells.SURE_DIGITS)),
                  0L))
          .filter(any -> decimal.get().scale() <= Cells.SURE_DIGITS);
    }
    if (declares("BOOL")) {
      return Optional.of(
          new Promise(isStoredAs("integer") + " and " + sql() + " between 0 and 1", 0L));
    }
    return affinity()
        .map(
            Map.of(
                    ColumnType.BIGINT, new Promise(isStoredAs("integer"), 2L),
                    ColumnType.DOUBLE, new Promise(isStoredAs("real"), 0.5),
                    ColumnType.BINARY, new Promise(isStoredAs("blob"), new byte[0]))
                ::get);
  }

  private String isStoredAs(String storageClass) {
    return "typeof(" + sql() + ") = '" + storageClass + "'";
  }

  @Override
  public String selection(ColumnType type) {
    return sql();
  }

  @Override
  public @Nullable Object read(ResultSet row, int position) throws SQLException {
    if (!inUtf8) {
      Object value = row.getObject(position);
      return value instanceof String text
          ? Cells.text(text, row, position)
          : value == null ? null : widened(value);
    }
    // The driver's getObject takes half as long again, mostly for a buffer around each text.
    return ((CoreStatement) row.getStatement())
        .pointer.safeRun((engine, statement) -> cell(engine, statement, position - 1));
  }

  private static @Nullable Object cell(DB engine, long statement, int column) throws SQLException {
    return switch (engine.column_type(statement, column)) {
      case Codes.SQLITE_INTEGER -> (Object) engine.column_long(statement, column);
      case Codes.SQLITE_FLOAT -> (Object) engine.column_double(statement, column);
      case Codes.SQLITE_TEXT -> Cells.text(engine.column_blob(statement, column));
      case Codes.SQLITE_BLOB -> engine.column_blob(statement, column);
      default -> null;
    };
  }

  private static Object widened(Object value) {
    return value instanceof Integer small ? (Object) small.longValue() : value;
  }

  @Override
  public Optional<Restriction> restriction(CursorBounds bounds, Supplier<JdbcValueCensus> values) {
    if (bounds.type().isExactNumber()) {
      return bounds.numbers(sql());
    }
    if (!values.get().hasOnly(Form.TEXT) || !inUtf8) {
      return Optional.empty();
    }
    if (bounds.type().equals(ColumnType.TEXT)) {
      // Compared with a numeric column, a bound that looks like a number would become one.
      String column =
          affinity().equals(Optional.of(ColumnType.TEXT)) ? sql() : "cast(" + sql() + " as text)";
      return bounds.texts(column + " collate binary", text -> text);
    }
    // Spellings of a time agree only up to the date, which an offset can move by a day.
    Duration slack = Duration.ofDays(bounds.type().equals(ColumnType.TIMESTAMPTZ) ? 1 : 0);
    return bounds.moments(
        sql() + " collate binary", ChronoUnit.DAYS, slack, time -> time.toLocalDate().toString());
  }

  @Override
  public Optional<String> warning(
      ColumnType type, JdbcSnapshot rows, Supplier<JdbcValueCensus> values) {
    JdbcValueCensus census = values.get();
    String column = "The column " + name + " of " + rows.name();
    if (census.has(Form.BYTES)
        && !(census.hasOnly(Form.BYTES)
            && affinity().orElse(ColumnType.BINARY).equals(ColumnType.BINARY))) {
      return Optional.of(
          column
              + " holds blobs or text that is not UTF-8, so all of its values are read as bytes.");
    }
    return census.has(Form.TEXT) && !census.hasOnly(Form.TEXT)
        ? Optional.of(
            column + " holds both numbers and text, so all of its values are read as text.")
        : Optional.empty();
  }

  String sql() {
    return CatalogQueries.quoted(name, "`");
  }
}
