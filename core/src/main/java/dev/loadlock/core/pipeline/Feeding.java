package dev.loadlock.core.pipeline;

import dev.loadlock.core.gate.Tally;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.schema.Layout;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.warehouse.Feed;
import dev.loadlock.core.warehouse.LoadPattern;
import dev.loadlock.core.warehouse.Transformation;
import dev.loadlock.core.warehouse.Window;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * A transformation's pattern, in one run.
 *
 * @param slices of the window; a loop has several
 */
record Feeding(Feed feed, Window window, List<Window> slices) {
  static Optional<Feeding> of(Load load, RunParameters parameters, ZoneId zone) {
    return load.settings()
        .write()
        .feed()
        .map(
            feed -> {
              Window window =
                  Window.endingWith(
                      parameters.date(),
                      parameters.synchronizeDays().orElse(feed.synchronizeDays()),
                      zone);
              Duration width =
                  parameters.loopIncrement().flatMap(Durations::parse).orElse(feed.loopIncrement());
              return new Feeding(
                  feed,
                  window,
                  feed.pattern() == LoadPattern.TRUNCATE_INSERT_PERIODIC_LOOP
                      ? window.slices(width)
                      : List.of(window));
            });
  }

  Write write(Layout layout, List<String> key) {
    return switch (feed.pattern()) {
      case FULL_RELOAD -> reconcile(key, Write.Matched.REWRITE, Write.Missing.MARK);
      case DIFF_DELETE -> reconcile(key, Write.Matched.UPDATE_IF_CHANGED, Write.Missing.MARK);
      case DIFF_UPSERT -> reconcile(key, Write.Matched.UPDATE_IF_CHANGED, Write.Missing.KEEP);
      case DIFF_INSERT_PERIODIC -> reconcile(key, Write.Matched.IGNORE, Write.Missing.KEEP);
      case TRUNCATE_INSERT_FULL, TRUNCATE_INSERT_PERIODIC, TRUNCATE_INSERT_PERIODIC_LOOP ->
          new Write.ReplaceSystem(
              feed.sourceSystem(),
              dateColumn(layout).map(column -> new Write.Period(column, window)));
    };
  }

  private Write reconcile(List<String> key, Write.Matched matched, Write.Missing missing) {
    return new Write.Reconcile(feed.sourceSystem(), feed.kind(), key, matched, missing);
  }

  /** Fails unless it holds dates or times. */
  Optional<Column> dateColumn(Layout layout) {
    Optional<Column> column = feed.dateColumn().map(layout::column);
    if (column.isPresent() && !column.get().type().isMoment()) {
      throw new RunFailure(
          "date_column %s is %s, but a window needs a date or a timestamp. Cast it in the query."
              .formatted(column.get().name(), column.get().type()));
    }
    return column;
  }

  /** Fails if a row has no key, or lies where this run may not write. */
  void refuseStrays(Stage stage, Layout layout, List<String> key) {
    Tally keyless = feed.pattern().matchesKeys() ? stage.keyless(key) : Tally.ZERO;
    if (keyless.count() > 0) {
      throw new RunFailure(
          keyless.withExamples(
                  "The query returned %s with a NULL in unique_key (%s)"
                      .formatted(Words.count(keyless.count(), "row"), String.join(", ", key)))
              + ". Give each row a key, or leave those rows out.");
    }
    dateColumn(layout)
        .ifPresent(
            column -> {
              refuse(
                  stage.outside(List.of(window.in(column))),
                  column,
                  "is NULL or outside " + window);
              if (slices.size() > 1) {
                // Slices that overlap, as they do with BETWEEN, would repeat rows.
                refuse(
                    stage.outside(slices.stream().map(slice -> slice.in(column)).toList()),
                    column,
                    "is outside the slice of " + window + " that was asked for");
              }
            });
  }

  private static void refuse(Tally strays, Column column, String where) {
    if (strays.count() > 0) {
      throw new RunFailure(
          strays.withExamples(
                  "The query returned %s whose %s %s"
                      .formatted(Words.count(strays.count(), "row"), column.name(), where))
              + ". Limit it with: %1$s >= {{window_start}} and %1$s < {{window_end}}"
                  .formatted(column.name()));
    }
  }

  /** {@code source system shop, in the window 2026-03-09}. */
  String describe(Source source) {
    return "source system "
        + feed.sourceSystem()
        + (((Transformation) source).hasWindow() ? ", in " + window : "")
        + (slices.size() > 1 ? ", in " + Words.count(slices.size(), "slice") : "");
  }
}
