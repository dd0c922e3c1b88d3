package dev.loadlock.core.cursor;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Durations;
import java.time.Duration;

/** A distance along a cursor: the value of {@code lookback} or {@code batch_size}. */
public sealed interface CursorStep {
  /** The setting that it came from. */
  String setting();

  default RunFailure doesNotSuit(String contents, String fix) {
    return new RunFailure(
        setting() + " = " + this + " does not suit a cursor_column of " + contents + ". " + fix);
  }

  /** For a numeric cursor. */
  record Amount(String setting, long value) implements CursorStep {
    @Override
    public String toString() {
      return Long.toString(value);
    }
  }

  /** For a cursor of dates or times. */
  record Span(String setting, Duration value) implements CursorStep {
    @Override
    public String toString() {
      return '"' + Durations.format(value) + '"';
    }
  }
}
