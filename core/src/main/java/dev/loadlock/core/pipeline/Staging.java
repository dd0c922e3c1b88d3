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

/** Fills a stage with exactly the rows that a run means to publish. */
record Staging(Attempt attempt, Preset preset, RunReport report, Path scratch) {
  Stage stage(Claim claim, Survey survey, int files) {
    TableSettings settings = attempt.load().settings();
    boolean hasRows = survey.mayHaveRows();
    StageRequest request =
        new StageRequest(
            hasRows ? Optional.of(extract(survey)) : Optional.empty(),
            preset.readings().stream().map(Reading::as).toList(),
            preset.layout().shape(),
            Partitioning.of(attempt.load(), preset.layout().shape()),
            settings.where().filter(where -> !attempt.load().source().filtersRows()),
            preset.cursor().flatMap(this::rangeToStage),
            preset.write(),
            needsPositions(files),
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
      long leftOut = verifyCount(stage, request);
      if (hasRows) {
        Optional<CursorFilter> filter =
            preset
                .cursor()
                .map(
                    cursor ->
                        new CursorFilter(stage, preset, cursor, attempt.load().table(), report));
        filter.ifPresent(byCursor -> byCursor.apply(files));
        if (preset.write() instanceof Write.ReplaceRange
            && settings.where().isEmpty()
            && leftOut > 0) {
          filter.orElseThrow().warnIfTheRangeMisses(leftOut);
        }
        keepNewest(stage, files);
        keepStoredIfNewer(stage);
      }
      return stage;
    } catch (RuntimeException e) {
      stage.close();
      throw e;
    }
  }

  /** Whether each row must remember which file or slice it came from. */
  private boolean needsPositions(int files) {
    Strategy strategy = preset.settings().strategy();
    boolean filesMatter =
        strategy == Strategy.MERGE
            || (strategy == Strategy.APPEND && preset.cursor().isPresent())
            || preset.settings().batchFiles().isPresent();
    return preset
        .feeding()
        .map(feeding -> feeding.slices().size() > 1)
        .orElse(files > 1 && filesMatter);
  }

  private Extract extract(Survey survey) {
    List<Reading> readings = preset.readings();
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

  /** Returns how many of the source's rows were not staged, where it has counted them. */
  private long verifyCount(Stage stage, StageRequest request) {
    long staged = stage.size();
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
    return read - staged;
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

  /** A late file or a backfill must not bring back an old version of a row. */
  private void keepStoredIfNewer(Stage stage) {
    Optional<String> version =
        preset
            .settings()
            .newestBy()
            .or(
                () ->
                    preset
                        .settings()
                        .cursor()
                        .filter(any -> preset.coverage() == Coverage.BACKFILL)
                        .map(CursorSettings::column))
            .map(name -> preset.layout().column(name).name());
    if (version.isPresent() && preset.write() instanceof Write.Upsert upsert) {
      long outdated = stage.dropOutdated(upsert.key(), version.get());
      if (outdated > 0) {
        report.warn(
            "Left out "
                + Words.count(outdated, "row")
                + " whose key the table has with a later "
                + version.get()
                + ".");
      }
    }
  }
}
