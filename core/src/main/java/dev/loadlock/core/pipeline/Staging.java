package dev.loadlock.core.pipeline;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.project.CursorSettings;
import dev.loadlock.core.project.Strategy;
import dev.loadlock.core.project.TableSettings;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.Extract;
import dev.loadlock.core.source.Reading;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.StageRequest;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Words;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Fills a stage with exactly the rows that a run means to publish. */
record Staging(Attempt attempt, Preset preset, RunReport report, Path scratch) {
  Stage stage(Claim claim, Survey survey, int files) {
    TableSettings settings = attempt.load().settings();
    boolean hasRows = survey.rows().orElse(1) > 0;
    StageRequest request =
        new StageRequest(
            hasRows ? Optional.of(extract(survey)) : Optional.empty(),
            preset.layout().extractColumns(),
            preset.layout().shape(),
            settings.where().filter(where -> !attempt.load().source().filtersRows()),
            preset.cursor().flatMap(this::rangeToStage),
            preset.write(),
            files > 1
                && (preset.settings().strategy() == Strategy.MERGE
                    || preset.settings().batchFiles().isPresent()),
            settings.showValues(),
            survey.rows(),
            scratch,
            attempt.progress());
    Stage stage;
    try {
      stage = claim.stage(request);
    } catch (RunFailure failure) {
      attempt.cancellation().check();
      survey.verifyUnchanged();
      throw survey.explain(failure).orElse(failure);
    }
    try {
      survey.verifyUnchanged();
      verifyCount(stage, request);
      if (hasRows) {
        preset.cursor().ifPresent(cursor -> followCursor(stage, cursor));
        keepNewest(stage, files);
      }
      refuseLoadedRange(stage);
      return stage;
    } catch (RuntimeException e) {
      stage.close();
      throw e;
    }
  }

  private Extract extract(Survey survey) {
    List<Reading> readings = preset.layout().readings();
    // Replacing by key needs a key's older rows too, so no range can be left to the source.
    return preset
        .cursor()
        .filter(cursor -> !(preset.write() instanceof Write.ReplaceKeys))
        .map(cursor -> survey.extract(readings, cursor.pending().with(CursorRange.Nulls.INSIDE)))
        .orElseGet(() -> survey.extract(readings));
  }

  private Optional<CursorRange> rangeToStage(CursorWindow cursor) {
    if (preset.write() instanceof Write.ReplaceKeys) {
      return Optional.empty();
    }
    CursorRange range = preset.write().deletes() ? cursor.pending() : cursor.bounds();
    // NULLs are staged whatever becomes of them, so that they can be counted.
    return Optional.of(range.with(CursorRange.Nulls.INSIDE));
  }

  private void verifyCount(Stage stage, StageRequest request) {
    long staged = stage.measure(Slice.ALL, new Write.Insert(), Set.of()).staged();
    long read = request.expectedRows().orElse(staged);
    boolean filtered = request.where().isPresent() || request.range().isPresent();
    if (filtered ? staged > read : staged != read) {
      throw new RunFailure(
          "The source has %s, but %s reached the stage. This is a fault in Loadlock; please report it."
              .formatted(Words.count(read, "row"), Words.number(staged)));
    }
    report.step(
        "Stage",
        "Staged "
            + Words.count(staged, "row")
            + (staged == read
                ? "."
                : "; "
                    + Words.number(read - staged)
                    + " more are outside where or the cursor range."));
  }

  private void followCursor(Stage stage, CursorWindow cursor) {
    String column = cursor.column().name();
    handleNulls(stage, cursor);
    if (preset.write() instanceof Write.ReplaceKeys replace) {
      // A key's older rows must come along, or replacing the key would delete them.
      long unchanged = stage.keepOnly(new Slice(Optional.of(cursor.pending()), replace.key()));
      report.step(
          "Cursor",
          "Kept the keys whose newest row has "
              + cursor.pending()
              + "; left out "
              + Words.count(unchanged, "row")
              + ".");
    }
    if (preset.coverage() != Coverage.INCREMENT || preset.write().deletes()) {
      return;
    }
    boolean appends = preset.settings().strategy() == Strategy.APPEND;
    long stored = appends ? stage.dropStored(column, identity(column)) : 0;
    long early = cursor.stored().isPresent() ? stage.keepOnly(Slice.of(cursor.pending())) : 0;
    report.step(
        "Cursor",
        "Kept the new rows with "
            + cursor.pending()
            + "; left out "
            + Words.count(stored + early, "row")
            + ".");
    if (appends && early > 0) {
      report.warn(
          "Left out %s that the table does not have, since their %s is before the stored cursor. To pick up late rows, set lookback."
              .formatted(Words.count(early, "row"), column));
    }
  }

  private void handleNulls(Stage stage, CursorWindow cursor) {
    if (cursor.bounds().nulls() == CursorRange.Nulls.INSIDE) {
      return;
    }
    long nulls = stage.keepOnly(Slice.of(CursorRange.all(cursor.column().name())));
    String rows = Words.count(nulls, "row") + " whose " + cursor.column().name() + " is NULL";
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

  /** The columns that tell an appended row from a new one. */
  private List<String> identity(String cursorColumn) {
    List<String> columns =
        preset.uniqueKey().isEmpty() ? preset.layout().shape().loaded() : preset.uniqueKey();
    return Stream.concat(Stream.of(cursorColumn), columns.stream()).distinct().toList();
  }

  private void keepNewest(Stage stage, int files) {
    Optional<String> newestBy =
        preset.settings().newestBy().map(name -> preset.layout().column(name).name());
    if (preset.settings().strategy() != Strategy.MERGE || (newestBy.isEmpty() && files < 2)) {
      return;
    }
    Map<String, Set<Integer>> absentFrom = new LinkedHashMap<>();
    for (Reading reading : preset.layout().readings()) {
      String name = reading.as().name();
      if (!reading.from().absentFrom().isEmpty()
          && preset.layout().shape().loaded().contains(name)) {
        if (preset.uniqueKey().contains(name)) {
          throw new RunFailure(
              "Some of the files lack the column "
                  + name
                  + " of unique_key, so their rows cannot be merged. Fix or remove those files.");
        }
        absentFrom.put(name, reading.from().absentFrom());
      }
    }
    long older = stage.keepNewest(preset.uniqueKey(), newestBy, absentFrom);
    if (older > 0) {
      report.step(
          "Newest", "Left out " + Words.count(older, "row") + " whose key has a newer one.");
    }
  }

  private void refuseLoadedRange(Stage stage) {
    if (preset.coverage() == Coverage.BACKFILL && preset.settings().strategy() == Strategy.APPEND) {
      CursorRange range = preset.cursor().orElseThrow().bounds();
      long stored = stage.measure(Slice.ALL, new Write.ReplaceRange(range), Set.of()).scope();
      if (stored > 0) {
        throw RunFailure.refused(
            "%s already has %s with %s, and append would repeat them. Choose a range that is not loaded, or use delete_insert."
                .formatted(attempt.load().table(), Words.count(stored, "row"), range));
      }
    }
  }
}
