package dev.loadlock.postgres.source;

import static dev.loadlock.duckdb.DuckDbTypes.elementOf;
import static dev.loadlock.duckdb.DuckDbTypes.listOf;
import static dev.loadlock.postgres.source.PostgresType.cast;
import static java.util.stream.Collectors.joining;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.ColumnType.Kind;
import dev.loadlock.postgres.source.SourceCast.Doubt;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Types for the embedded engine. Values of its own types travel as text, and lists as JSON. */
record DuckDbTyping(Conversions portable) implements Typing {
  private static final ColumnType INTERVAL = ColumnType.nativeType("INTERVAL");
  private static final ColumnType TIMETZ = ColumnType.nativeType("TIME WITH TIME ZONE");
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of(
          "TINYINT",
          8,
          "HUGEINT",
          128,
          "UTINYINT",
          8,
          "USMALLINT",
          16,
          "UINTEGER",
          32,
          "UBIGINT",
          64,
          "UHUGEINT",
          128);
  private static final String ITEM = "_loadlock_item";

  @Override
  public ColumnType choose(PostgresType type, Supplier<PostgresValueCensus.Findings> census) {
    if (PostgresValueCensus.concerns(type) && census.get().hasRarities()) {
      return ColumnType.TEXT;
    }
    if (type.element().isPresent()) {
      return listOf(choose(type.element().get(), census));
    }
    return switch (type.name()) {
      case "numeric" -> type.portable().or(() -> census.get().decimal()).orElse(ColumnType.TEXT);
      case "jsonb" -> ColumnType.JSON;
      case "interval" -> INTERVAL;
      case "timetz" -> TIMETZ;
      default -> type.portable().orElse(ColumnType.TEXT);
    };
  }

  @Override
  public SourceCast convert(String value, PostgresType from, ColumnType to) {
    if (to.kind() != Kind.NATIVE) {
      return portable.of(value, from, to);
    }
    if (from.element().isPresent() && elementOf(to).isPresent()) {
      return toList(value, from.element().get(), elementOf(to).get());
    }
    if (to.equals(INTERVAL) && from.name().equals("interval")) {
      return new SourceCast(inUnits(value), "isfinite(" + value + ")", Doubt.RARITIES);
    }
    if (to.equals(TIMETZ) && from.name().equals("timetz")) {
      return SourceCast.certain(from.text(value));
    }
    if (to.nativeName().startsWith("ENUM(") && from.kind() == Kind.TEXT) {
      String labels =
          Pattern.compile("'(?:[^']|'')*+'")
              .matcher(to.nativeName())
              .results()
              .map(label -> label.group())
              .collect(joining(", "));
      return SourceCast.provided(from.text(value) + " in (" + labels + ")", from.text(value));
    }
    Integer bits = INTEGER_BITS.get(to.nativeName());
    Optional<String> number = Conversions.number(value, from);
    if (bits == null || number.isEmpty()) {
      return SourceCast.impossible("text");
    }
    BigInteger lowest =
        to.nativeName().startsWith("U") ? BigInteger.ZERO : BigInteger.TWO.pow(bits - 1).negate();
    BigInteger highest = lowest.add(BigInteger.TWO.pow(bits)).subtract(BigInteger.ONE);
    return SourceCast.provided(
        Conversions.isWholeBetween(number.get(), lowest, highest), "trunc(" + number.get() + ")");
  }

  /** Both engines keep months, days and microseconds apart, but spell them differently. */
  private static String inUnits(String interval) {
    return "((#year * 12 + #month) || ' months ' || #day || ' days ' || (#hour * 3600000000 + #minute * 60000000 + #microseconds) || ' microseconds')"
        .replaceAll(
            "#(\\w+)",
            "cast(extract($1 from " + Matcher.quoteReplacement(interval) + ") as bigint)");
  }

  private SourceCast toList(String array, PostgresType from, ColumnType to) {
    SourceCast item = convert(ITEM, from, to);
    String items =
        "unnest(%s) with ordinality _loadlock_items (%s, _loadlock_place)".formatted(array, ITEM);
    boolean unconverted =
        from.castsToItsText()
            && (item.value().equals(ITEM) || item.value().equals(from.text(ITEM)));
    String texts =
        unconverted
            ? cast(array, "text[]")
            : "array(select %s from %s order by _loadlock_place)"
                .formatted(cast(item.value(), "text"), items);
    String fits = "not " + PostgresValueCensus.isNoList(array);
    if (item.doubt() != Doubt.NONE) {
      fits +=
          " and not exists (select from %s where %s is not null and (%s) is not true)"
              .formatted(items, ITEM, item.fits());
    }
    return new SourceCast(
        "array_to_json(" + texts + ")",
        fits,
        item.doubt() == Doubt.ANY_VALUE ? Doubt.ANY_VALUE : Doubt.RARITIES);
  }
}
