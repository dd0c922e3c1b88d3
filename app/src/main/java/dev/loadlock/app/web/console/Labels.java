package dev.loadlock.app.web.console;

import dev.loadlock.core.text.Words;

/** Words as they start a line or a chip. */
public final class Labels {
  private Labels() {}

  /** {@code Skipped}. */
  public static String of(Enum<?> constant) {
    return capitalized(Words.keyword(constant));
  }

  static String capitalized(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}
