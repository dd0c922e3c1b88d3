package dev.loadlock.core.write;

import dev.loadlock.core.cursor.CursorRange;
import java.util.List;
import java.util.Optional;

/**
 * The staged rows of one batch.
 *
 * @param range empty for all of them
 * @param keptTogether rows that agree on these columns go wherever the highest of them goes; NULL
 *     is highest
 */
public record Slice(Optional<CursorRange> range, List<String> keptTogether) {
  public static final Slice ALL = new Slice(Optional.empty(), List.of());

  public static Slice of(CursorRange range) {
    return new Slice(Optional.of(range), List.of());
  }
}
