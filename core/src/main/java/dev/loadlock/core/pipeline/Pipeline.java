package dev.loadlock.core.pipeline;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Checks;
import dev.loadlock.core.gate.Finding;
import dev.loadlock.core.gate.Fitting;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.RowRule;
import dev.loadlock.core.project.Load;
import dev.loadlock.core.project.TableSettings;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.schema.Layout;
import dev.loadlock.core.settings.Secrets;
import dev.loadlock.core.source.SourceFile;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.source.SurveyRequest;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.CommitUnknown;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.TableState;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs and plans the loads of one project.
 *
 * @param scratch a folder for temporary files
 */
public record Pipeline(Clock clock, ZoneId zone, Path scratch, Secrets secrets) {
  /** Never throws: whatever happens, the outcome says what state the table is in. */
  public Outcome run(Attempt attempt) {
    return claimed(attempt, (claim, report) -> new ClaimedRun(this, attempt, claim, report).run());
  }

  /** {@code work} returns the findings that stopped it. */
  Outcome claimed(Attempt attempt, BiFunction<Claim, RunReport, List<Finding>> work) {
    Load load = attempt.load();
    RunReport report = new RunReport(load.table().toString(), secrets::hide);
    Patience patience = new Patience(load.settings().lockTimeout(), attempt.cancellation());
    try (Claim claim = load.target().claim(load.table(), patience)) {
      List<Finding> blocking = work.apply(claim, report);
      if (blocking.isEmpty() && !attempt.parameters().isTest()) {
        report.sized(claim::size);
      }
      claim.kept().expire(clock.instant());
      claim.leftovers().forEach(report::warn);
      return blocking.isEmpty() ? report.succeeded() : report.blocked(blocking, attempt.runId());
    } catch (CommitUnknown e) {
      return settle(attempt, report, e.failure());
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      return report.failed(
          attempt
              .cancellation()
              .reason()
              .map(why -> new RunFailure(why, e))
              .orElse(RunFailure.of(e)));
    }
  }

  /**
   * What the next ordinary run would read and do. Changes nothing.
   *
   * @param isStillToBeLoaded true of a table that a check may name though it does not exist yet
   */
  public LoadPlan plan(
      Load load,
      Predicate<TableName> isStillToBeLoaded,
      Cancellation cancellation,
      Progress progress) {
    TableSettings settings = load.settings();
    RunParameters parameters = RunParameters.on(LocalDate.now(clock.withZone(zone)));
    Patience patience = new Patience(settings.lockTimeout(), cancellation);
    TableState state = load.target().describe(load.table(), patience);
    FileSelection files =
        new FileSelection(load, Coverage.of(settings.write(), parameters), state, cancellation);
    SurveyRequest request =
        request(
            load,
            files.toRead(),
            parameters,
            EarlyCursor.of(load, state, parameters, zone),
            cancellation,
            progress,
            line -> {});
    try (Survey survey =
        Capturing.of(load)
            .<Survey>map(capturing -> capturing.plan(request, state))
            .orElseGet(() -> load.source().survey(request))) {
      Preset preset = Preset.of(load, survey, state, state.cursor(), parameters, zone);
      Layout layout = preset.layout();
      if (settings.where().isPresent()
          && !load.source().filtersRows()
          && survey.rows().orElse(1) > 0) {
        load.target().verifyFilter(settings.where().get(), layout.extractColumns());
      }
      Checks checks = checks(load, layout);
      Set<Measure> verifiable = checks.measures();
      verifiable.removeIf(
          measure ->
              !(measure instanceof RowRule)
                  || measure instanceof RowRule.Required
                  || (measure instanceof RowRule.Referring rule
                      && !rule.table().equals(load.table())
                      && isStillToBeLoaded.test(rule.table())));
      if (!verifiable.isEmpty() && survey.rows().orElse(1) > 0) {
        load.target().verifyMeasures(load.table(), layout.shape().columns(), verifiable, patience);
      }
      Map<String, String> sourceTypes = new HashMap<>();
      layout
          .readings()
          .forEach(
              reading ->
                  reading
                      .from()
                      .declaredType()
                      .ifPresent(type -> sourceTypes.put(reading.as().name(), type)));
      return new LoadPlan(
          load,
          secrets.hide(settings.description()),
          secrets.hide(files.summary()),
          secrets.hide(survey.route() + ", " + load.target().route()),
          sourceTypes,
          state.exists(),
          survey.rows(),
          preset.cursor().map(CursorWindow::pending),
          layout.shape(),
          Partitioning.of(load, layout.shape()),
          checks,
          state.exists() && Guard.VOLUME.watches(preset.write())
              ? load.target()
                  .past(load.table(), preset.write().sourceSystem(), parameters.date(), patience)
                  .forecast(parameters.date())
              : Optional.empty(),
          Arrays.stream(Guard.values()).filter(guard -> !guard.watches(preset.write())).toList(),
          layout.changes(),
          Stream.of(
                  files.warnings(),
                  files.copiesAmong(files.toRead(), cancellation),
                  load.target().detour(survey).stream().toList(),
                  Partitioning.warnings(load),
                  layout.warnings())
              .flatMap(List::stream)
              .map(secrets::hide)
              .toList());
    }
  }

  /** A load's checks, for its columns and this moment. */
  Checks checks(Load load, Layout layout) {
    Sifting.verify(load, layout.shape());
    return load.settings()
        .checks()
        .fitted(new Fitting(layout::column, layout.shape(), clock.instant(), zone));
  }

  /** What can be told of a transformation while tables that it reads do not exist. */
  public LoadPlan planWithout(List<TableName> inputs, Load load, Cancellation cancellation) {
    TableSettings settings = load.settings();

    TableState state =
        load.target().describe(load.table(), new Patience(settings.lockTimeout(), cancellation));
    String missing = inputs.stream().map(TableName::toString).collect(joining(" and "));
    return new LoadPlan(
        load,
        secrets.hide(settings.description()),
        load.source().description(),
        load.target().route(),
        Map.of(),
        state.exists(),
        OptionalLong.empty(),
        Optional.empty(),
        new TableShape(List.of(), List.of(), Map.of()),
        List.of(),
        settings.checks(),
        Optional.empty(),
        List.of(),
        List.of(
            "Its columns are known once "
                + missing
                + (inputs.size() == 1 ? " has" : " have")
                + " been loaded."),
        List.of());
  }

  SurveyRequest request(
      Load load,
      List<SourceFile> files,
      RunParameters parameters,
      EarlyCursor cursor,
      Cancellation cancellation,
      Progress progress,
      Consumer<String> log) {
    return new SurveyRequest(
        files,
        zone,
        load.settings().showValues(),
        scratch,
        load.settings().lockTimeout(),
        cancellation,
        progress,
        Feeding.of(load, parameters, zone).map(Feeding::slices).orElse(List.of()),
        cursor.from(),
        log);
  }

  private static Outcome settle(Attempt attempt, RunReport report, RunFailure failure) {
    try {
      // A run that was told to stop must still learn what it did.
      Patience patience = new Patience(attempt.load().settings().lockTimeout(), new Cancellation());
      report.adopt(attempt.load().target().commits(attempt.id(), patience));
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      return report.unknown(failure);
    }
    return report.failed(failure);
  }
}
