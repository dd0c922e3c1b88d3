package dev.loadlock.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;

/**
 * How a file separates and quotes its fields.
 *
 * @param quote empty if fields are never quoted
 * @param spaced whether one space after each delimiter belongs to the delimiter
 * @param skipLines lines at the top that are not parsed at all
 */
record CsvDialect(String delimiter, String quote, Escape escape, boolean spaced, long skipLines)
    implements Serializable {
  /** How a quote is written inside quotes. */
  enum Escape {
    DOUBLED,
    BACKSLASH
  }

  CsvDialect withSpaces() {
    return new CsvDialect(delimiter, quote, escape, true, skipLines);
  }

  boolean isStandard() {
    return delimiter.getBytes(UTF_8).length == 1
        && quote.equals("\"")
        && escape == Escape.DOUBLED
        && !delimiter.equals(" ")
        && !spaced
        && skipLines == 0;
  }
}
