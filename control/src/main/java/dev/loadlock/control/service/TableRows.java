package dev.loadlock.control.service;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunRequest;
import dev.loadlock.core.pipeline.RowCounts;
import dev.loadlock.core.project.Strategy;
import dev.loadlock.core.project.WriteSettings;
import dev.loadlock.core.warehouse.Feed;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table's rows, as far as the run log can tell without asking the target.
 *
 * @param whole false if this is only what the last runs published, in a table that holds more
 */
public record TableRows(long count, boolean whole) {
  /**
   * Of the table that these loads fill. Empty before any has published, and after a purge of a
   * dimension or fact, which does not count by source system.
   */
  public static Optional<TableRows> of(List<LoadState> loads) {
    if (loads.stream()
        .anyMatch(
            state ->
                state.load().settings().write().feed().isPresent()
                    && state
                        .published()
                        .filter(run -> run.request().trigger().equals(RunRequest.PURGE))
                        .isPresent())) {
      return Optional.empty();
    }
    // Two transformations of one source system write the same rows, so the later one counts.
    Map<String, TableRows> bySystem = new HashMap<>();
    loads.stream()
        .filter(state -> state.published().isPresent())
        .sorted(Comparator.comparing(state -> state.published().orElseThrow().start().at()))
        .forEach(
            state -> {
              WriteSettings write = state.load().settings().write();
              bySystem.put(
                  write.feed().map(Feed::sourceSystem).orElse(""),
                  after(state.published().orElseThrow(), write));
            });
    return bySystem.values().stream()
        .reduce((one, other) -> new TableRows(one.count + other.count, one.whole && other.whole));
  }

  private static TableRows after(Run run, WriteSettings write) {
    RowCounts rows = run.rows();
    if (run.request().trigger().equals(RunRequest.PURGE)) {
      return new TableRows(rows.before() - rows.wouldRemove(), true);
    }
    if (write.strategy() == Strategy.REPLACE
        || run.request().parameters().refreshes(write)
        || write.feed().filter(feed -> feed.pattern().takesEverything()).isPresent()) {
      return new TableRows(rows.published(), true);
    }
    return write.strategy() == Strategy.APPEND
        ? new TableRows(rows.before() + rows.published(), true)
        : new TableRows(rows.published(), false);
  }
}
