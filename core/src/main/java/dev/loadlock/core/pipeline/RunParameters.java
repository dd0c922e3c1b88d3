package dev.loadlock.core.pipeline;

import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.WriteSettings;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.warehouse.Feed;
import dev.loadlock.core.warehouse.LoadPattern;
import dev.loadlock.core.warehouse.Transformation;
import java.time.LocalDate;
import java.util.Optional;

/** What a run was asked to do. A restart uses the same ones. */
public record RunParameters(
    LocalDate date,
    Optional<String> startCursor,
    Optional<String> endCursor,
    Optional<Integer> synchronizeDays,
    Optional<String> loopIncrement,
    boolean fullRefresh,
    Gate.Mode mode,
    Optional<String> reason) {
  /** An ordinary run. */
  public static RunParameters on(LocalDate date) {
    return new RunParameters(
        date,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        false,
        Gate.Mode.ENFORCE,
        Optional.empty());
  }

  public RunParameters withDate(LocalDate newDate) {
    return new RunParameters(
        newDate, startCursor, endCursor, synchronizeDays, loopIncrement, fullRefresh, mode, reason);
  }

  public RunParameters withMode(Gate.Mode newMode, Optional<String> newReason) {
    return new RunParameters(
        date,
        startCursor,
        endCursor,
        synchronizeDays,
        loopIncrement,
        fullRefresh,
        newMode,
        newReason);
  }

  /** With the days and increment that a load has now, so that a repeat covers the same window. */
  public RunParameters pinnedFor(Load load) {
    if (!(load.source() instanceof Transformation query) || !query.hasWindow()) {
      return this;
    }
    Feed feed = query.feed();
    return new RunParameters(
        date,
        startCursor,
        endCursor,
        Optional.of(synchronizeDays.orElse(feed.synchronizeDays())),
        feed.pattern() == LoadPattern.TRUNCATE_INSERT_PERIODIC_LOOP
            ? Optional.of(loopIncrement.orElse(Durations.format(feed.loopIncrement())))
            : loopIncrement,
        fullRefresh,
        mode,
        reason);
  }

  public boolean hasCursorBounds() {
    return startCursor.isPresent() || endCursor.isPresent();
  }

  public boolean skipsGuards() {
    return mode == Gate.Mode.SKIP_GUARDS;
  }

  public boolean isTest() {
    return mode == Gate.Mode.TEST;
  }

  /** A transformation shares its table, so {@code --full-refresh} passes over it. */
  public boolean refreshes(WriteSettings write) {
    return fullRefresh && write.feed().isEmpty();
  }
}
