package dev.loadlock.jdbc;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.jdbc.reading.Cells;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.time.temporal.TemporalAccessor;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spells a driver's arrays as JSON, with every digit of their numbers.
 *
 * @param unreadable the failure for an element that has no exact text
 */
record JsonArrays(Supplier<RunFailure> unreadable) {
  String spell(@Nullable Object value) throws SQLException {
    if (value instanceof Array nested) {
      return spell(nested.getArray());
    }
    if (value instanceof Object[] elements) {
      StringJoiner list = new StringJoiner(",", "[", "]");
      for (Object element : elements) {
        list.add(spell(element));
      }
      return list.toString();
    }
    if (value == null
        || value instanceof Boolean
        || value instanceof BigDecimal
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      return String.valueOf(value);
    }
    if (!(value instanceof String
        || value instanceof UUID
        || value instanceof Number
        || value instanceof TemporalAccessor)) {
      throw unreadable.get();
    }
    StringBuilder quoted = new StringBuilder("\"");
    String text = Cells.spell(value);
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      quoted.append(
          letter < ' '
              ? "\\u%04x".formatted((int) letter)
              : letter == '"' || letter == '\\' ? "\\" + letter : String.valueOf(letter));
    }
    return quoted.append('"').toString();
  }
}
