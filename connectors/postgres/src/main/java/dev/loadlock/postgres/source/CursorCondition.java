package dev.loadlock.postgres.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.cursor.CursorValue;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.ColumnType.Kind;
import dev.loadlock.postgres.source.PostgresRelation.Attribute;
import dev.loadlock.sql.Quote;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cursor range as a condition on the source's column, which stays bare so that an index serves.
 * Where the column and its target type are not in the same order, the condition is left open.
 */
record CursorCondition(Attribute attribute, boolean serverIsUtf8) {
  Optional<String> condition(CursorRange range) {
    List<String> bounds =
        Stream.of(
                range.from().flatMap(value -> bound(">=", value)),
                range.to().flatMap(value -> bound("<", value)))
            .flatMap(Optional::stream)
            .toList();
    if (bounds.isEmpty()) {
      return Optional.empty();
    }
    String nulls =
        range.nulls() == CursorRange.Nulls.INSIDE ? " or " + attribute.sql() + " is null" : "";
    return Optional.of("(" + String.join(" and ", bounds) + nulls + ")");
  }

  private Optional<String> bound(String operator, CursorValue value) {
    if (value instanceof CursorValue.Textual) {
      return Optional.of(textBound(operator, value.text()));
    }
    Optional<String> literal =
        value instanceof CursorValue.Numeric number
            ? number(number.value())
            : moment((CursorValue.Moment) value, operator.equals("<") ? 1 : -1);
    return literal.map(known -> attribute.sql() + " " + operator + " " + known);
  }

  private Optional<String> number(BigDecimal value) {
    if (!attribute.type().isExactNumber()) {
      return Optional.empty();
    }
    // Against a fraction, an integer column would be cast, and its index left unused.
    BigDecimal bound =
        attribute.type().kind() == Kind.DECIMAL ? value : value.setScale(0, RoundingMode.CEILING);
    return Optional.of(bound.toPlainString());
  }

  private Optional<String> moment(CursorValue.Moment moment, int outwards) {
    Kind kind = attribute.type().kind();
    if (kind != Kind.DATE && kind != Kind.TIMESTAMP && kind != Kind.TIMESTAMPTZ) {
      return Optional.empty();
    }
    LocalDateTime time = moment.value();
    if ((kind == Kind.TIMESTAMPTZ) != moment.type().equals(ColumnType.TIMESTAMPTZ)) {
      // No zone is a whole day from UTC.
      time = time.plusDays(outwards);
    }
    // The server would round nanoseconds either way. Both >= and < keep their meaning if rounded
    // up.
    time = time.plusNanos(999).truncatedTo(ChronoUnit.MICROS);
    if (time.getYear() < 1 || time.getYear() > 9999) {
      return Optional.empty();
    }
    return Optional.of(
        kind == Kind.TIMESTAMPTZ ? "timestamptz '" + time + "+00'" : "timestamp '" + time + "'");
  }

  private String textBound(String operator, String value) {
    PostgresType type = attribute.type();
    String text = type.text(attribute.sql());
    if (!serverIsUtf8) {
      return "convert_to(%s, 'UTF8') %s decode('%s', 'hex')"
          .formatted(text, operator, HexFormat.of().formatHex(value.getBytes(UTF_8)));
    }
    // Naming a collation, even an equal one, would rule out the column's own indexes.
    boolean bytewise = attribute.sortsByByte() && type.kind() == Kind.TEXT && type.castsToItsText();
    return text + (bytewise ? " " : " collate \"C\" ") + operator + " " + Quote.literal(value);
  }
}
