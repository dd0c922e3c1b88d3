package dev.loadlock.files.csv;

import dev.loadlock.core.run.RunFailure;

/** Text follows a closing quote. Another way of quoting may explain it. */
final class StrayQuote extends RuntimeException {
  private final boolean afterBackslash;

  StrayQuote(String place, boolean afterBackslash) {
    super(place);
    this.afterBackslash = afterBackslash;
  }

  boolean isAfterBackslash() {
    return afterBackslash;
  }

  RunFailure failure() {
    return new RunFailure(
        getMessage()
            + " has text after a closing quote. Double each quote inside a quoted value, or set"
            + " csv.quote = \"\" if the file does not use quoting.",
        this);
  }
}
