package dev.loadlock.spark.source;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.spark.connect.SparkTypes;
import dev.loadlock.sql.Quote;
import java.time.ZoneId;
import java.util.Set;

/**
 * How Spark gives a value another type.
 *
 * @param value the converted value; NULL where it does not fit
 * @param keeps true of a value that is not NULL, and that stays the same
 */
public record SparkCast(String value, String keeps) {
  private static final String ALWAYS = "true";
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String CLOCK = "\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?";
  private static final Set<ColumnType> LOCAL_TIMES = Set.of(ColumnType.DATE, ColumnType.TIMESTAMP);

  /** {@code zone} is that of a time without an offset which is read as an instant. */
  public static SparkCast of(String value, ColumnType from, ColumnType to, ZoneId zone) {
    String converted = attempt(value, to);
    if (from.equals(to) || widens(from, to)) {
      return new SparkCast("cast(" + value + " as " + SparkTypes.name(to) + ")", ALWAYS);
    }
    if (to.equals(ColumnType.TEXT)) {
      return new SparkCast(
          SparkTypes.text(value, from),
          from.equals(ColumnType.BINARY) ? "is_valid_utf8(" + converted + ")" : ALWAYS);
    }
    if (from.equals(ColumnType.TEXT) && !SparkTypes.isNested(to)) {
      return fromText(value, to);
    }
    if (from.isNumber() && to.isNumber() && (from.isFloatingPoint() || to.isFloatingPoint())) {
      // By way of the shortest text, so that the double 0.1 and the decimal 0.1 are the same.
      String spelled = to.isInteger() ? converted : attempt(text(value), to);
      String keeps =
          same(from.isInteger() ? attempt(spelled, from) : attempt(text(spelled), from), value);
      // Spark casts 2^63 to the highest bigint, which is one less.
      return new SparkCast(
          spelled,
          from.isInteger() || to.isInteger()
              ? "%s and %s <> %d"
                  .formatted(keeps, from.isInteger() ? value : spelled, Long.MAX_VALUE)
              : keeps);
    }
    if (LOCAL_TIMES.contains(from) && to.equals(ColumnType.TIMESTAMPTZ)) {
      String local = attempt(value, ColumnType.TIMESTAMP);
      String name = Quote.literal(zone.getId());
      String inUtc = "convert_timezone(" + name + ", 'UTC', " + local + ")";
      return new SparkCast(
          attempt("concat(" + text(inUtc) + ", 'Z')", to),
          same("convert_timezone('UTC', " + name + ", " + inUtc + ")", local));
    }
    boolean areKin =
        (from.isNumber() && to.isNumber())
            || (from.equals(ColumnType.BOOLEAN) && to.isInteger())
            || (from.isInteger() && to.equals(ColumnType.BOOLEAN))
            || (LOCAL_TIMES.contains(from) && LOCAL_TIMES.contains(to));
    return areKin
        ? new SparkCast(converted, same(attempt(converted, from), value))
        : new SparkCast(attempt("null", to), "false");
  }

  public boolean isAlwaysExact() {
    return keeps.equals(ALWAYS);
  }

  /** True of each row whose value would change. */
  public String changes(String original) {
    return original + " is not null and not coalesce(" + keeps + ", false)";
  }

  /** The value, or an error for a row that has changed since it was tested. */
  public String verified(String original) {
    return isAlwaysExact()
        ? value
        : "case when %s then raise_error('A value changed while it was being read, and no longer fits its column. Run again.') else %s end"
            .formatted(changes(original), value);
  }

  private static boolean widens(ColumnType from, ColumnType to) {
    if (from.isExactNumber() && to.isExactNumber()) {
      int room = to.isInteger() && !from.isInteger() ? to.integerDigits() - 1 : to.integerDigits();
      return from.integerDigits() <= room && from.scale() <= to.scale();
    }
    return (from.equals(ColumnType.DATE) && to.equals(ColumnType.TIMESTAMP))
        || (to.equals(ColumnType.DOUBLE)
            && Set.of(ColumnType.SMALLINT, ColumnType.INTEGER, ColumnType.REAL).contains(from));
  }

  private static SparkCast fromText(String value, ColumnType to) {
    String converted = attempt(value, to);
    String spelling =
        switch (to.kind()) {
          case BINARY -> "(?s).*";
          case BOOLEAN -> "(?i)true|false";
          case DATE -> DAY;
          case TIMESTAMP -> DAY + "([T ]" + CLOCK + ")?";
          case TIMESTAMPTZ -> DAY + "[T ]" + CLOCK + "(Z|[+-]\\d\\d(:?\\d\\d)?)";
          default -> "";
        };
    return new SparkCast(
        converted,
        spelling.isEmpty()
            ? withoutLastZeros(text(converted)) + " = " + withoutLastZeros(value)
            : "regexp_like(%s, %s) and %s is not null"
                .formatted(value, Quote.literal("\\A(?:" + spelling + ")\\z"), converted));
  }

  private static String withoutLastZeros(String number) {
    return "regexp_replace(" + number + ", '(\\.\\d*[1-9])0+\\z|\\.0+\\z', '$1')";
  }

  private static String text(String value) {
    return "cast(" + value + " as string)";
  }

  private static String attempt(String value, ColumnType type) {
    return "try_cast(" + value + " as " + SparkTypes.name(type) + ")";
  }

  private static String same(String left, String right) {
    return left + " is not distinct from " + right;
  }
}
