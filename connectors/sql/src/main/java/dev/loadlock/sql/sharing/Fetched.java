package dev.loadlock.sql.sharing;

import dev.loadlock.core.table.ColumnType;

/**
 * How values of a type leave their database. No form leaves a driver room to change one.
 *
 * @param isList whether a row has a list of them: a JSON array of their texts, with bytes as {@code
 *     \x} and hexadecimal digits
 */
public record Fetched(ColumnType type, Form form, boolean isList) {
  public Fetched(ColumnType type, Form form) {
    this(type, form, false);
  }

  /** What the driver is asked for. */
  public enum Form {
    /** A boolean, a number, text or bytes, as the type says. */
    ITSELF,
    /** Days since 1970 for a date, and otherwise microseconds. */
    TICKS,
    /** A date or a number as text, which the type may turn out not to hold. */
    SPELLED,
    /** The bytes of a text, which may turn out not to be UTF-8. */
    BYTES
  }
}
