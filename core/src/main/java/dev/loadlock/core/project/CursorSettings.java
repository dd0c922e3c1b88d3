package dev.loadlock.core.project;

import dev.loadlock.core.cursor.CursorStep;
import java.util.Optional;

/** How a load follows its {@code cursor_column}. */
public record CursorSettings(
    String column,
    Optional<String> start,
    Optional<CursorStep> lookback,
    Optional<CursorStep> batchSize,
    NullCursor nulls) {
  /** The values of {@code null_cursor}. */
  public enum NullCursor {
    FAIL,
    INCLUDE,
    IGNORE
  }
}
