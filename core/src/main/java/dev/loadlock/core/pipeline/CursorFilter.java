package dev.loadlock.core.pipeline;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.project.CursorSettings;
import dev.loadlock.core.project.Strategy;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Leaves in a stage only the rows that are new by its cursor, and reports those that came too late.
 */
record CursorFilter(
    Stage stage, Preset preset, CursorWindow cursor, TableName table, RunReport report) {
  /** {@code files} is 0 for a database. */
  void apply(int files) {
    handleNulls();
    boolean sentNothing = files == 0 && cursor.lowest(stage, Slice.ALL).isEmpty();
    Write write = preset.write();
    boolean appends = preset.settings().strategy() == Strategy.APPEND;
    if (appends && files > 1) {
      settleOverlap();
    }
    if (write instanceof Write.ReplaceKeys replace) {
      // A key's older rows must come along, or replacing the key would delete them.
      keepPending(replace.key(), replace.key());
    } else if (write instanceof Write.Upsert upsert) {
      keepPending(upsert.key(), List.of());
    } else if (appends && preset.coverage() == Coverage.BACKFILL) {
      refuseLoadedRange();
    } else if (appends && preset.coverage() == Coverage.INCREMENT) {
      keepUnstored(files);
    }
    if (sentNothing && cursor.stored().isPresent() && !write.deletes()) {
      report.warn(
          "The source has no row at or after the stored cursor. If it was emptied and "
              + column()
              + " started again, its new rows are being missed; use --full-refresh.");
    }
  }

  private void keepUnstored(int files) {
    long stored = stage.dropStored(column(), preset.comparedColumns());
    long late = cursor.stored().isPresent() ? stage.keepOnly(Slice.of(cursor.pending())) : 0;
    reportKept(stored + late);
    warnOfLateRows(late);
    // A database sends its whole range, so a stored row without a match has changed or gone.
    boolean mayRepeat =
        files == 0 && preset.uniqueKey().isEmpty() && cursor.lowest(stage, Slice.ALL).isPresent();
    long unmatched = mayRepeat ? storedIn(cursor.pending()) - stored : 0;
    if (unmatched > 0) {
      report.warn(
          "The source no longer has %s of the table from the cursor on. A row that changed is appended again, unless unique_key is set."
              .formatted(Words.count(unmatched, "row")));
    }
  }

  /** For a range that is replaced: the source has more rows before it than the table has. */
  void warnIfTheRangeMisses(long sourceRowsBefore) {
    Optional<CursorRange> before = cursor.before();
    if (cursor.stored().isPresent() && cursor.settings().start().isEmpty() && before.isPresent()) {
      warnOfLateRows(sourceRowsBefore - storedIn(before.get()));
    }
  }

  private void handleNulls() {
    if (cursor.bounds().nulls() == CursorRange.Nulls.INSIDE) {
      return;
    }
    long nulls = stage.keepOnly(Slice.of(CursorRange.all(column())));
    String rows = Words.count(nulls, "row") + " whose " + column() + " is NULL";
    if (nulls > 0 && cursor.settings().nulls() == CursorSettings.NullCursor.FAIL) {
      throw new RunFailure(
          "The source has "
              + rows
              + ", and a cursor_column cannot place them. Fix the source, or set null_cursor = \"include\" or \"ignore\".");
    }
    if (nulls > 0) {
      report.step("Cursor", "Left out " + rows + ".");
    }
  }

  /** Without a key, equal rows in two files may be one row exported twice, or two rows. */
  private void settleOverlap() {
    if (!preset.uniqueKey().isEmpty()) {
      long repeats = stage.keepNewest(preset.comparedColumns(), Optional.empty(), Map.of());
      report.step(
          "Cursor", "Left out " + Words.count(repeats, "row") + " that a later file repeats.");
      return;
    }
    Measure repeated = new Measure.RepeatedKeys(preset.comparedColumns(), Measure.NullParts.MATCH);
    long repeats =
        stage
            .measure(Slice.of(cursor.pending()), new Write.Insert(), Set.of(repeated))
            .of(repeated)
            .count();
    if (repeats > 0) {
      report.warn(
          "The files hold "
              + Words.count(repeats, "row")
              + " more than once, and a new one is appended each time. If they are exports that overlap, set unique_key.");
    }
  }

  private void keepPending(List<String> key, List<String> keptTogether) {
    if (cursor.stored().isPresent()) {
      cursor
          .before()
          .ifPresent(
              before ->
                  warnOfLateRows(
                      stage.countUnstored(new Slice(Optional.of(before), keptTogether), key)));
    }
    reportKept(stage.keepOnly(new Slice(Optional.of(cursor.pending()), keptTogether)));
  }

  /** A backfill in batches that stopped half-way has filled only the start of its range. */
  private void refuseLoadedRange() {
    CursorRange range = cursor.bounds();
    long stored = storedIn(range);
    if (stored > 0 && cursor.settings().batchSize().isPresent()) {
      long loaded = stage.dropStored(column(), preset.comparedColumns());
      if (loaded == stored
          && cursor
              .lowest(stage, Slice.ALL)
              .filter(next -> storedIn(range.startingAt(next)) == 0)
              .isPresent()) {
        reportKept(loaded);
        return;
      }
    }
    if (stored > 0) {
      throw RunFailure.refused(
          "%s already has %s with %s, and append would repeat them. Choose a range that is not loaded, or use delete_insert."
              .formatted(table, Words.count(stored, "row"), range));
    }
  }

  private long storedIn(CursorRange range) {
    return stage.measure(Slice.ALL, new Write.ReplaceRange(range), Set.of()).scope();
  }

  private void reportKept(long leftOut) {
    report.step(
        "Cursor",
        "Kept the new rows with "
            + cursor.pending()
            + "; left out "
            + Words.count(leftOut, "row")
            + ".");
  }

  private void warnOfLateRows(long late) {
    if (late > 0) {
      report.warn(
          "Left out %s that the table does not have, since their %s is before the stored cursor. To pick up late rows, set lookback or run a backfill."
              .formatted(Words.count(late, "row"), column()));
    }
  }

  private String column() {
    return cursor.column().name();
  }
}
