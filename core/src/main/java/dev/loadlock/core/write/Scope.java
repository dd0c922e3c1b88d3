package dev.loadlock.core.write;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.warehouse.Window;
import java.util.List;
import java.util.Optional;

/**
 * The stored rows that a write counts, and may delete or mark. A row is in the scope if it meets
 * every part that is present.
 *
 * @param window the days that {@code range} stands for, in a warehouse table
 * @param stagedKey the columns on which a row must match a staged one
 * @param activeOnly whether rows that are marked as deleted are left out
 */
public record Scope(
    Optional<String> sourceSystem,
    Optional<CursorRange> range,
    Optional<Window> window,
    Optional<List<String>> stagedKey,
    boolean activeOnly) {
  static final Scope WHOLE_TABLE =
      new Scope(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), false);

  static Scope ofRange(CursorRange range) {
    return new Scope(
        Optional.empty(), Optional.of(range), Optional.empty(), Optional.empty(), false);
  }

  static Scope ofStagedKeys(List<String> key) {
    return new Scope(Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(key), false);
  }

  static Scope ofSystem(String system, Optional<Write.Period> period) {
    return new Scope(
        Optional.of(system),
        period.map(Write.Period::range),
        period.map(Write.Period::window),
        Optional.empty(),
        false);
  }

  static Scope ofActiveRows(String system) {
    return new Scope(
        Optional.of(system), Optional.empty(), Optional.empty(), Optional.empty(), true);
  }
}
