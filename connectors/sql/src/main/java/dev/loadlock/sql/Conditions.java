package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.cursor.CursorValue;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.Write;
import java.util.ArrayList;
import java.util.List;

/** Spells ranges, slices and keys in SQL, for a table with these columns. */
public record Conditions(Dialect dialect, List<Column> columns) {
  public static String list(List<String> names) {
    return names.stream().map(Quote::identifier).collect(joining(", "));
  }

  /** The rows called {@code left} and {@code right} agree on a key. NULL parts match. */
  public static String sameKey(String left, String right, List<String> key) {
    return key.stream()
        .map(Quote::identifier)
        .map(part -> "%s.%s is not distinct from %s.%s".formatted(left, part, right, part))
        .collect(joining(" and "));
  }

  /** The row is in the range. Never NULL, so it can be negated. */
  public String inRange(CursorRange range) {
    return inRange(Quote.identifier(range.column()), range);
  }

  /** The row called {@code alias} of {@code stage} is in the slice. */
  public String inSlice(Slice slice, String stage, String alias) {
    if (slice.range().isEmpty()) {
      return "true";
    }
    CursorRange range = slice.range().get();
    if (slice.keptTogether().isEmpty()) {
      return inRange(range);
    }
    String column = Quote.identifier(range.column());
    String highest = "case when count(%s) = count(*) then max(%s) end".formatted(column, column);
    String key = list(slice.keptTogether());
    return "exists (select 1 from (select %s from %s group by %s having %s) kept where %s)"
        .formatted(
            key, stage, key, inRange(highest, range), sameKey("kept", alias, slice.keptTogether()));
  }

  /** The stored row called {@code alias} is in a write's scope. */
  public String inScope(Write write, String alias, String stagedRows) {
    if (write instanceof Write.ReplaceRange replace) {
      return inRange(replace.range());
    }
    return write instanceof Write.ReplaceKeys replace
        ? "exists (select 1 from %s staged where %s)"
            .formatted(stagedRows, sameKey("staged", alias, replace.key()))
        : "true";
  }

  private String inRange(String value, CursorRange range) {
    List<String> parts = new ArrayList<>(List.of(value + " is not null"));
    range.from().ifPresent(from -> parts.add(value + " >= " + literal(from, range.column())));
    range.to().ifPresent(to -> parts.add(value + " < " + literal(to, range.column())));
    return "("
        + String.join(" and ", parts)
        + (range.nulls() == CursorRange.Nulls.INSIDE ? " or " + value + " is null" : "")
        + ")";
  }

  private String literal(CursorValue value, String column) {
    if (value instanceof CursorValue.Numeric) {
      // Not cast: a bound may lie beyond the column's type, or between two of its values.
      return value.text();
    }
    ColumnType type =
        columns.stream()
            .filter(c -> c.name().equals(column))
            .findFirst()
            .map(Column::type)
            .orElse(ColumnType.TEXT);
    return "cast(" + Quote.literal(value.text()) + " as " + dialect.type(type) + ")";
  }
}
