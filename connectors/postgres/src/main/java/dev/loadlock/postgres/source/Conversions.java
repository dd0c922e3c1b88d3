package dev.loadlock.postgres.source;

import static dev.loadlock.postgres.source.PostgresType.cast;
import static dev.loadlock.postgres.source.PostgresType.spell;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.ColumnType.Kind;
import dev.loadlock.postgres.source.SourceCast.Doubt;
import dev.loadlock.sql.Quote;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/**
 * Which values of a PostgreSQL type a portable type holds unchanged, as SQL for the server.
 *
 * @param zone in which a time without an offset is read as an instant
 * @param intoPostgres whether a decimal of the target holds NaN, and needs its scale given
 */
record Conversions(ZoneId zone, boolean intoPostgres) {
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String CLOCK = "\\d\\d:\\d\\d(:[0-5]\\d(\\.\\d{1,6}0*)?)?";
  private static final Map<Kind, String> SPELLINGS =
      Map.of(
          Kind.BOOLEAN,
          "true|false|t|f",
          Kind.DATE,
          DAY,
          Kind.TIME,
          CLOCK,
          Kind.TIMESTAMP,
          DAY + "([T ]" + CLOCK + ")?",
          Kind.TIMESTAMPTZ,
          DAY + "[T ]" + CLOCK + " ?(Z|[-+]\\d\\d(:?\\d\\d)?)",
          Kind.UUID,
          "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  // AT TIME ZONE takes these for abbreviations, which know no summer time.
  private static final Map<String, String> REGIONS =
      Map.of(
          "CET",
          "Europe/Brussels",
          "MET",
          "Europe/Brussels",
          "EET",
          "Europe/Athens",
          "WET",
          "Europe/Lisbon");

  SourceCast of(String value, PostgresType from, ColumnType to) {
    if (to.kind() == Kind.TEXT) {
      return SourceCast.certain(from.text(value));
    }
    if (to.isExactNumber()) {
      return toExact(value, from, to);
    }
    if (from.kind() == to.kind()) {
      return SourceCast.certain(value);
    }
    if (to.isFloatingPoint()) {
      return toFloatingPoint(value, from, to);
    }
    if (to.kind() == Kind.TIMESTAMP_NS) {
      SourceCast coarse = of(value, from, ColumnType.TIMESTAMP);
      return SourceCast.provided(
          "case when %1$s then not isfinite(%2$s) or %2$s between '1677-09-22' and '2262-04-11' end"
              .formatted(coarse.fits(), coarse.value()),
          coarse.value());
    }
    return from.kind() == Kind.TEXT ? parsed(from.text(value), to) : toMoment(value, from, to);
  }

  private SourceCast toExact(String value, PostgresType from, ColumnType to) {
    boolean numeric = from.kind() == Kind.DECIMAL;
    // The decoder scales a numeric itself, faster than the server would.
    String converted =
        numeric && to.kind() == Kind.DECIMAL && !intoPostgres ? value : cast(value, spell(to));
    boolean holdsNaN = intoPostgres && to.kind() == Kind.DECIMAL;
    if (from.portable().filter(own -> holdsAll(to, own)).isPresent()) {
      return numeric && !holdsNaN
          ? new SourceCast(converted, value + " <> 'NaN'", Doubt.RARITIES)
          : SourceCast.certain(from.portable().orElseThrow().equals(to) ? value : converted);
    }
    return number(value, from)
        .map(
            number ->
                SourceCast.provided(
                    isWithin(number, to) + (holdsNaN ? " or " + number + " = 'NaN'" : ""),
                    numeric ? converted : cast(number, spell(to))))
        .orElseGet(() -> SourceCast.impossible(spell(to)));
  }

  static boolean holdsAll(ColumnType wide, ColumnType narrow) {
    // An integer type holds only some of the numbers that have its most digits.
    int spare = wide.isInteger() && !narrow.isInteger() ? 1 : 0;
    return narrow.isExactNumber()
        && narrow.scale() <= wide.scale()
        && narrow.integerDigits() + spare <= wide.integerDigits();
  }

  private static String isWithin(String number, ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT -> isWholeBetween(number, Short.MIN_VALUE, Short.MAX_VALUE);
      case INTEGER -> isWholeBetween(number, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> isWholeBetween(number, Long.MIN_VALUE, Long.MAX_VALUE);
      default ->
          "abs(%1$s) < 1e%2$d and %1$s = trunc(%1$s, %3$d)"
              .formatted(number, type.integerDigits(), type.scale());
    };
  }

  static String isWholeBetween(String number, Number lowest, Number highest) {
    return "%1$s between %2$s and %3$s and %1$s = trunc(%1$s)".formatted(number, lowest, highest);
  }

  /** The value as a numeric, or NULL if it is text that a number would not spell the same way. */
  static Optional<String> number(String value, PostgresType from) {
    return switch (from.kind()) {
      case DECIMAL -> Optional.of(value);
      case SMALLINT, INTEGER, BIGINT -> Optional.of(cast(value, "numeric"));
      // A direct cast would keep only 15 digits.
      case REAL, DOUBLE -> Optional.of(cast(from.text(value), "numeric"));
      case TEXT ->
          Optional.of(
              "case when %s then %s end"
                  .formatted(
                      matches(from.text(value), "-?(0|[1-9][0-9]{0,200})(\\.[0-9]{1,200})?"),
                      cast(from.text(value), "numeric")));
      default -> Optional.empty();
    };
  }

  private static SourceCast toFloatingPoint(String value, PostgresType from, ColumnType to) {
    String type = spell(to);
    boolean isDouble = to.kind() == Kind.DOUBLE;
    if (from.kind() == Kind.SMALLINT
        || (isDouble && (from.kind() == Kind.INTEGER || from.kind() == Kind.REAL))) {
      return SourceCast.certain(cast(value, type));
    }
    String fits =
        "case when abs(%1$s) between 1e-%2$d and 1e%2$d then cast(cast(cast(%1$s as %3$s) as text) as numeric) = %1$s else %1$s = 0 or cast(abs(%1$s) as text) in ('NaN', 'Infinity') end";
    return number(value, from)
        .map(
            number ->
                SourceCast.provided(
                    fits.formatted(number, isDouble ? 308 : 38, type),
                    cast(from.kind() == Kind.DOUBLE ? value : number, type)))
        .orElseGet(() -> SourceCast.impossible(type));
  }

  private static SourceCast parsed(String text, ColumnType to) {
    String value = cast(text, spell(to));
    if (to.kind() == Kind.JSON) {
      return SourceCast.provided(value + " is not null", value);
    }
    String spelling = SPELLINGS.get(to.kind());
    // The pattern keeps out what the server would guess at or round; the cast finds 30 February.
    return spelling == null
        ? SourceCast.impossible(spell(to))
        : SourceCast.provided(
            "case when " + matches(text, spelling) + " then " + value + " is not null end", value);
  }

  private static String matches(String text, String pattern) {
    return text + " collate \"C\" ~* " + Quote.literal("^(" + pattern + ")$");
  }

  private SourceCast toMoment(String value, PostgresType from, ColumnType to) {
    String local = cast(value, "timestamp");
    boolean isLocal = from.kind() == Kind.DATE || from.kind() == Kind.TIMESTAMP;
    if (isLocal && to.kind() == Kind.DATE) {
      return SourceCast.provided(cast(value, "date") + " = " + value, cast(value, "date"));
    }
    String inRange = "(not isfinite(%1$s) or %1$s < date '294247-01-01')".formatted(value);
    if (isLocal && to.kind() == Kind.TIMESTAMP) {
      return SourceCast.provided(inRange, local);
    }
    if (isLocal && to.kind() == Kind.TIMESTAMPTZ) {
      String instant = "(" + local + atZone() + ")";
      // A time that the clocks skipped does not come back.
      return SourceCast.provided(
          "case when " + inRange + " then " + instant + atZone() + " = " + local + " end", instant);
    }
    return SourceCast.impossible(spell(to));
  }

  private String atZone() {
    return " at time zone "
        + (zone.normalized() instanceof ZoneOffset offset
            ? "interval '" + offset.getTotalSeconds() + " seconds'"
            : Quote.literal(REGIONS.getOrDefault(zone.getId(), zone.getId())));
  }
}
