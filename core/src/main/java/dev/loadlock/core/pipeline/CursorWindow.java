package dev.loadlock.core.pipeline;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.cursor.CursorValue;
import dev.loadlock.core.project.CursorSettings;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.core.text.Words;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A run's position on its cursor column.
 *
 * @param bounds what the run may ever see: its explicit range, or all from {@code cursor_start}
 * @param stored where the last run stopped, if this one goes on from there
 */
record CursorWindow(
    Column column, CursorSettings settings, CursorRange bounds, Optional<CursorValue> stored) {

  private static final Pattern DAY_FIRST =
      Pattern.compile("\\d\\d?([/.-])\\d\\d?\\1\\d{4}|\\d\\d?/\\d\\d?/\\d\\d\\b");

  static CursorWindow of(
      CursorSettings settings,
      Column column,
      Coverage coverage,
      RunParameters parameters,
      Optional<StoredCursor> storedCursor,
      ZoneId zone) {
    if (!CursorValue.supports(column.type())) {
      throw new RunFailure(
          "cursor_column %s is %s, but a cursor is an integer, a decimal, a date, a timestamp or text. Choose another column, or set its type in columns."
              .formatted(column.name(), column.type()));
    }
    Optional<CursorValue> start =
        settings.start().map(text -> given("cursor_start", text, column, zone));
    if (coverage == Coverage.BACKFILL) {
      Optional<CursorValue> from =
          parameters
              .startCursor()
              .map(text -> given("--start-cursor", text, column, zone))
              .or(() -> start);
      Optional<CursorValue> to =
          parameters.endCursor().map(text -> given("--end-cursor", text, column, zone));
      CursorRange range = new CursorRange(column.name(), from, to, CursorRange.Nulls.OUTSIDE);
      if (from.isPresent() && to.isPresent() && from.get().compareTo(to.get()) >= 0) {
        throw RunFailure.refused(
            "The range "
                + range
                + " is empty. --end-cursor is exclusive, and must be after the start.");
      }
      return new CursorWindow(column, settings, range, Optional.empty());
    }
    CursorRange.Nulls nulls =
        settings.nulls() == CursorSettings.NullCursor.INCLUDE
            ? CursorRange.Nulls.INSIDE
            : CursorRange.Nulls.OUTSIDE;
    // The value of another column, or of an earlier type, says nothing about this one.
    Optional<CursorValue> stored =
        storedCursor
            .filter(
                cursor -> coverage == Coverage.INCREMENT && cursor.column().equals(column.name()))
            .flatMap(cursor -> CursorValue.parse(cursor.value(), column.type(), ZoneOffset.UTC));
    return new CursorWindow(
        column, settings, new CursorRange(column.name(), start, Optional.empty(), nulls), stored);
  }

  CursorWindow showingValues(boolean show) {
    return new CursorWindow(column, settings, bounds.showingValues(show), stored);
  }

  /** The bounds, from the stored cursor less {@code lookback}. */
  CursorRange pending() {
    return stored
        .map(
            value ->
                settings
                    .lookback()
                    .map(step -> value.plus(step, BigInteger.ONE.negate()))
                    .orElse(value))
        .map(bounds::startingAt)
        .orElse(bounds);
  }

  /** Fails now, and not on some later night, if a step does not suit the column. */
  void verifySteps() {
    String sample = CursorValue.isNumeric(column.type()) ? "0" : "2000-01-01";
    CursorValue value = CursorValue.parse(sample, column.type(), ZoneOffset.UTC).orElseThrow();
    Stream.concat(settings.lookback().stream(), settings.batchSize().stream())
        .forEach(step -> value.plus(step, BigInteger.ONE));
  }

  Optional<CursorValue> lowest(Stage stage, Slice slice) {
    return stage.bounds(column.name(), slice).map(found -> staged(found.lowest()));
  }

  Optional<CursorValue> highest(Stage stage, Slice slice) {
    return stage.bounds(column.name(), slice).map(found -> staged(found.highest()));
  }

  /** The highest value that the table has before the pending range. */
  Optional<CursorValue> highestBefore(Stage stage) {
    return before().flatMap(stage::storedBounds).map(found -> staged(found.highest()));
  }

  /** What lies before the pending range, if anything can. */
  Optional<CursorRange> before() {
    return pending().from().map(bounds::endingAt);
  }

  private CursorValue staged(String text) {
    if (DAY_FIRST.matcher(text).lookingAt()) {
      throw new RunFailure(
          "cursor_column "
              + column.name()
              + " is text that looks like dates, and as text they do not sort by time. Set date_format for the source, and use --full-refresh if the table exists.");
    }
    return CursorValue.parse(text, column.type(), ZoneOffset.UTC)
        .orElseThrow(
            () ->
                new RunFailure(
                    "cursor_column "
                        + column.name()
                        + " holds a time outside the years 1 to 9999, which no later row could pass. Leave such rows out with where."));
  }

  private static CursorValue given(String setting, String text, Column column, ZoneId zone) {
    return CursorValue.parse(text, column.type(), zone)
        .orElseThrow(
            () ->
                RunFailure.refused(
                    "%s is \"%s\", which is not a value of %s (%s). Write a number as 42, a date as 2026-03-05 and a time as \"2026-03-05 14:30:00\"."
                        .formatted(setting, Words.excerpt(text), column.name(), column.type())));
  }
}
