package dev.loadlock.app.cli;

import dev.loadlock.control.execution.LoadFlags;
import dev.loadlock.control.execution.LoadRequest;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Declares the run flags that {@code load} and {@code copy} share. */
final class RunFlags {
  @Option(
      names = "--date",
      paramLabel = "YYYY-MM-DD",
      description = "The run's date (default: today).")
  @Nullable String date;

  @Option(
      names = "--from-date",
      paramLabel = "YYYY-MM-DD",
      description = "With --to-date, one run for each date.")
  @Nullable String fromDate;

  @Option(names = "--to-date", paramLabel = "YYYY-MM-DD", description = "The last of those dates.")
  @Nullable String toDate;

  @Option(
      names = "--start-cursor",
      paramLabel = "VALUE",
      description = "Backfill from this cursor value.")
  @Nullable String startCursor;

  @Option(
      names = "--end-cursor",
      paramLabel = "VALUE",
      description = "Backfill up to this cursor value, exclusive.")
  @Nullable String endCursor;

  @Option(
      names = "--synchronize-days",
      paramLabel = "N",
      description = "Days in a run's window. Lake tables pass over it.")
  @Nullable Integer synchronizeDays;

  @Option(
      names = "--loop-increment",
      paramLabel = "WIDTH",
      description = "Width of a window's slices. Lake tables pass over it.")
  @Nullable String loopIncrement;

  @Option(
      names = "--full-refresh",
      description = "Ignore the cursor and the loaded files, and replace the table.")
  boolean fullRefresh;

  @Option(
      names = "--skip-guards",
      description = "Skip the safety guards and drift for this run. Checks still apply.")
  boolean skipGuards;

  @Option(
      names = "--accept-drift",
      description = "Publish this run whatever drift finds, and learn from it.")
  boolean acceptDrift;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why, for the run log and the guard history.")
  @Nullable String reason;

  @Option(names = "--test", description = "Stage and check the rows, and publish nothing.")
  boolean test;

  LoadRequest request(List<String> names, LocalDate today, Optional<Integer> jobs) {
    return new LoadFlags(
            Optional.ofNullable(date),
            Optional.ofNullable(fromDate),
            Optional.ofNullable(toDate),
            Optional.ofNullable(startCursor),
            Optional.ofNullable(endCursor),
            Optional.ofNullable(synchronizeDays),
            Optional.ofNullable(loopIncrement),
            fullRefresh,
            skipGuards,
            acceptDrift,
            Optional.ofNullable(reason),
            test)
        .request(names, today, jobs);
  }
}
