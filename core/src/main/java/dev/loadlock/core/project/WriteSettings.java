package dev.loadlock.core.project;

import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Optional;

/** How a load's rows reach its table. A key that is not set is empty. */
public record WriteSettings(
    Strategy strategy,
    List<String> uniqueKey,
    List<String> replaceKey,
    Optional<String> newestBy,
    Optional<CursorSettings> cursor,
    Optional<Long> batchFiles) {
  public boolean hasGuards() {
    return strategy == Strategy.REPLACE
        || (strategy == Strategy.DELETE_INSERT && replaceKey.isEmpty());
  }

  /** The strategy, as messages name it. */
  public String describe() {
    return Words.keyword(strategy) + (replaceKey.isEmpty() ? "" : " with replace_key");
  }
}
