package dev.loadlock.sql;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;

/** The one place where users' text becomes part of a statement. */
public final class Quote {
  private Quote() {}

  public static String identifier(String name) {
    return '"' + withoutNul(name).replace("\"", "\"\"") + '"';
  }

  /** A string literal, for the places where a statement cannot take a bound value. */
  public static String literal(String text) {
    return '\'' + withoutNul(text).replace("'", "''") + '\'';
  }

  // Engines end a statement at a NUL, so quoting cannot protect what follows one.
  private static String withoutNul(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new RunFailure(
          "\"" + Words.excerpt(text) + "\" holds a NUL character, which SQL cannot. Remove it.");
    }
    return text;
  }
}
