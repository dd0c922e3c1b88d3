package dev.loadlock.core.pipeline;

import dev.loadlock.core.capture.CapturedTable;
import dev.loadlock.core.capture.ChangeSurvey;
import dev.loadlock.core.cursor.CursorValue;
import dev.loadlock.core.gate.Background;
import dev.loadlock.core.gate.Checks;
import dev.loadlock.core.gate.Finding;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.Measures;
import dev.loadlock.core.gate.Verdict;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.SourceFile;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.source.SurveyRequest;
import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.Commit;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.core.target.LoadedFile;
import dev.loadlock.core.target.Offenders;
import dev.loadlock.core.target.Slice;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.core.target.Suspects;
import dev.loadlock.core.target.TableSize;
import dev.loadlock.core.target.TableState;
import dev.loadlock.core.target.Write;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes an attempt that holds its table through staging, judging and publishing. */
final class ClaimedRun {
  private final Pipeline pipeline;
  private final Attempt attempt;
  private final Load load;
  private final Claim claim;
  private final RunReport report;
  private final Coverage coverage;
  private final FileSelection files;
  private final Optional<StoredCursor> cursorAtStart;
  private TableState state;
  private long generation;
  private Optional<StoredCursor> position = Optional.empty();
  private Optional<String> highestCursor = Optional.empty();

  ClaimedRun(Pipeline pipeline, Attempt attempt, Claim claim, RunReport report) {
    this.pipeline = pipeline;
    this.attempt = attempt;
    this.load = attempt.load();
    this.claim = claim;
    this.report = report;
    state = claim.state();
    generation = state.generation();
    cursorAtStart = state.cursor();
    coverage = Coverage.of(load.settings().write(), attempt.parameters());
    files = new FileSelection(load, coverage, state, attempt.cancellation());
  }

  /** Returns the findings that stopped it; none if it went through. */
  List<Finding> run() {
    report.step(
        "Extract",
        files.summary()
            + Feeding.of(load, attempt.parameters(), pipeline.zone())
                .map(feeding -> ", for " + feeding.describe(load.source()))
                .orElse(""));
    files.warnings().forEach(report::warn);
    List<List<SourceFile>> groups = files.groups();
    for (int i = 0; i < groups.size(); i++) {
      if (i > 0) {
        state = claim.state();
      }
      List<Finding> blocking = runGroup(groups.get(i), groups.size() - 1 - i);
      if (!blocking.isEmpty()) {
        return blocking;
      }
    }
    return List.of();
  }

  private List<Finding> runGroup(List<SourceFile> group, int groupsToCome) {
    EarlyCursor early = EarlyCursor.of(load, state, attempt.parameters(), pipeline.zone());
    SurveyRequest request =
        pipeline.request(
            load,
            group,
            attempt.parameters(),
            early,
            attempt.cancellation(),
            attempt.progress(),
            line -> report.step("Log", line));
    CapturedTable.Purpose purpose =
        attempt.parameters().isTest() ? CapturedTable.Purpose.TEST : CapturedTable.Purpose.LOAD;
    try (Surveyed surveyed = Surveyed.of(load, request, state, attempt.parameters(), purpose)) {
      Survey survey = surveyed.survey();
      position = surveyed.position();
      files.copiesAmong(group, attempt.cancellation()).forEach(report::warn);
      List<LoadedFile> fingerprints = files.fingerprints(group);
      Preset preset =
          Preset.of(load, surveyed, state, cursorAtStart, attempt.parameters(), pipeline.zone());
      if (survey.mayHaveRows() || state.exists()) {
        early.verifyCovers(preset.cursor());
      }
      preset.layout().warnings().forEach(report::warn);
      preset.layout().changes().forEach(change -> report.step("Columns", change));
      if (preset.layout().shape().columns().isEmpty()) {
        report.warn("The source has no columns yet, so " + load.table() + " is not created.");
      }
      // A file without rows may be one that is still to be written.
      List<LoadedFile> completed = survey.mayHaveRows() ? fingerprints : List.of();
      Checks fitted = pipeline.checks(load, preset.layout());
      Checks checks = groupsToCome > 0 ? fitted.beforeTheLastRows() : fitted;
      try (Stage stage =
          new Staging(attempt, preset, report, pipeline.scratch())
              .stage(claim, survey, group.size())) {
        early.warning(preset, stage).ifPresent(report::warn);
        new Sifting(attempt, report, checks)
            .sift(
                stage,
                preset.cursor().isPresent() && coverage != Coverage.EVERYTHING
                    ? Suspects.Repeats.LEFT_OUT
                    : Suspects.Repeats.QUARANTINED_AGAIN);
        List<Finding> blocking =
            publishBatches(
                stage,
                preset,
                checks,
                Batch.split(stage, preset, group.size()),
                completed,
                groupsToCome);
        if (!blocking.isEmpty()) {
          surveyed.capture().map(ChangeSurvey::backlog).ifPresent(report::backlog);
        }
        return blocking;
      }
    }
  }

  private List<Finding> publishBatches(
      Stage stage,
      Preset preset,
      Checks checks,
      List<Batch> batches,
      List<LoadedFile> completed,
      int groupsToCome) {

    Set<Measure> needed = new LinkedHashSet<>(batches.size() == 1 ? checks.measures() : Set.of());
    preset.repeatedKeys().ifPresent(needed::add);
    Background background = new Guarding(attempt, preset).background(claim);
    background.keys().ifPresent(needed::add);
    attempt.progress().report("checking", 0);
    Measures whole = stage.measure(Slice.ALL, preset.write(), needed);
    report.measured(preset.write(), whole);
    Gate gate =
        new Gate(
            checks,
            attempt.guards(),
            attempt.parameters().mode(),
            load.table(),
            preset.write(),
            whole,
            background);
    for (int i = 0; i < batches.size(); i++) {
      attempt.cancellation().check();
      Batch batch = batches.get(i);
      attempt.progress().report("publishing", report.published());
      Measures measures =
          batches.size() == 1
              ? whole
              : stage.measure(batch.slice(), batch.write(), checks.measures());
      boolean endsStage = i == batches.size() - 1;
      if (endsStage) {
        files.markLoaded(completed);
      }
      CommitRecord record =
          new CommitRecord(
              attempt.id(),
              report.nextCommitNumber(),
              endsStage && groupsToCome == 0,
              measures.staged(),
              pipeline.clock().instant());
      Checkpoint checkpoint =
          new Checkpoint(cursorAfter(stage, preset, batch, record.last()), files.loaded());
      Verdict verdict =
          gate.judge(
              new Commit(record, generation, batch.write(), batch.slice(), checkpoint), measures);
      verdict.warnings().forEach(finding -> report.warn(finding.asWarning()));
      if (i == 0) {
        reportRules(verdict, preset.write(), checks);
      }
      // Before the guards, since skipping them would not help.
      if (i == 0 && verdict.blocking().stream().allMatch(Finding::isGuard)) {
        preset.refuseUnwritable(stage, whole);
      }
      if (verdict.blocking().stream().anyMatch(finding -> !finding.isGuard())) {
        keepOffenders(stage, batch, checks.broken(measures));
        return verdict.blocking();
      }
      if (!verdict.blocking().isEmpty()) {
        Batch all = new Batch(Slice.ALL, preset.write());
        new Holding(attempt, preset, checks, report)
            .hold(
                stage,
                batches,
                () -> new Checkpoint(cursorAfter(stage, preset, all, true), files.loaded()),
                record.at());
        return verdict.blocking();
      }
      publish(stage, verdict, batch, measures);
    }
    return List.of();
  }

  private void keepOffenders(Stage stage, Batch batch, Map<Measure, String> reasons) {
    try {
      if (!attempt.parameters().isTest()) {
        report.offending(stage.offenders(batch.slice(), batch.write(), reasons, Offenders.MOST));
      }
    } catch (RunFailure e) {
      report.warn("The offending rows could not be kept. " + e.getMessage());
    }
  }

  private void publish(Stage stage, Verdict verdict, Batch batch, Measures measures) {
    String effect = batch.effect(measures);
    if (verdict.clearance().isEmpty()) {
      report.step("Test", "A real run would publish " + effect);
      return;
    }
    attempt.cancellation().check();
    stage.publish(
        verdict.clearance().get(),
        load.settings().retention().undoOf(attempt.runId(), pipeline.clock().instant()));
    generation++;
    report.committed(verdict.clearance().get().commit().record());
    if (batch.write() instanceof Write.ReplaceTable) {
      report.sized(() -> TableSize.of(measures.staged()));
    }
    report.step("Publish", "Published " + effect);
  }

  /** The cursor moves only to where no unpublished row lies behind it. */
  private Optional<StoredCursor> cursorAfter(
      Stage stage, Preset preset, Batch batch, boolean last) {
    if (position.isPresent()) {
      return position;
    }
    Optional<StoredCursor> unmoved =
        coverage == Coverage.EVERYTHING ? Optional.empty() : cursorAtStart;
    if (coverage == Coverage.BACKFILL || preset.cursor().isEmpty()) {
      return unmoved;
    }
    CursorWindow cursor = preset.cursor().get();
    // A replaced range holds only what was staged, so its cursor may also move back.
    Optional<CursorValue> floor =
        batch.write().deletesWhatIsMissing() ? Optional.empty() : cursor.stored();
    highestCursor =
        Stream.of(
                floor,
                highestCursor.flatMap(
                    text -> CursorValue.parse(text, cursor.column().type(), ZoneOffset.UTC)),
                cursor.highest(stage, batch.slice()))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder())
            .map(CursorValue::text);
    if (highestCursor.isEmpty() && batch.write() instanceof Write.ReplaceRange) {
      // The range is now empty, perhaps of a mistyped date that would hold the cursor in the
      // future.
      return cursor
          .highestBefore(stage)
          .map(value -> new StoredCursor(cursor.column().name(), value.text()));
    }
    return last || batch.isInCursorOrder()
        ? highestCursor
            .map(text -> new StoredCursor(cursor.column().name(), text))
            .or(() -> unmoved)
        : unmoved;
  }

  private void reportRules(Verdict verdict, Write write, Checks checks) {
    if (attempt.parameters().skipsGuards()) {
      report.step(
          Step.GUARDS_SKIPPED,
          verdict.waived().isEmpty()
              ? "No guard would have failed."
              : "Skipped for this run: " + RunReport.guardMessage(verdict.waived()) + ".");
    } else if (attempt.parameters().isTest()) {
      verdict
          .waived()
          .forEach(
              guard ->
                  report.warn(guard.rule() + " would stop a real run: " + guard.message() + "."));
    } else if (Guard.DELETE_RATIO.watches(write)) {
      report.step("Guards", attempt.guards().summary());
    }
    if (!checks.all().isEmpty()) {
      report.step("Checks", checks.describe());
    }
  }
}
