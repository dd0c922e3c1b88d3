package dev.loadlock.sql;

import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one statement. They are spelled out where binding them would plan it twice. */
final class Arguments {
  // Longer text takes more time to parse than the second plan.
  private static final int LONGEST_SPELLED = 16_000;

  private final Dialect dialect;
  private final List<@Nullable Object> bound = new ArrayList<>();

  Arguments(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * Returns what stands for a value in the statement. Add them in the order in which they stand.
   */
  String add(@Nullable Object value) {
    String spelled = dialect.plansPreparedTwice() ? spelled(value) : null;
    if (spelled != null) {
      return spelled;
    }
    bound.add(value);
    return "?";
  }

  @Nullable Object[] bound() {
    return bound.toArray();
  }

  private static @Nullable String spelled(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length() <= LONGEST_SPELLED && text.indexOf('\0') < 0
          ? Quote.literal(text)
          : null;
    }
    if (value instanceof OffsetDateTime time) {
      return hasFourDigits(time.getYear()) ? Quote.instant(time.toInstant()) : null;
    }
    if (value instanceof LocalDate date) {
      return hasFourDigits(date.getYear()) ? "date '" + date + "'" : null;
    }
    return value == null
            || value instanceof Long
            || value instanceof Integer
            || value instanceof Boolean
        ? String.valueOf(value)
        : null;
  }

  private static boolean hasFourDigits(int year) {
    return year >= 1 && year <= 9999;
  }
}
