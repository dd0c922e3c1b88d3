package dev.loadlock.pipeline;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.drift.DriftReport;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.problem.NextCommand;
import dev.loadlock.core.problem.Part;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.problem.Remedy;
import dev.loadlock.core.rule.RuleFinding;
import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.text.Clocks;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.targets.FailedRows;
import dev.loadlock.ports.targets.TableSize;
import dev.loadlock.ports.targets.Verification;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers what happens during an attempt, and words its outcome. */
final class RunReport {
  // A run with thousands of batches must still have a record that a person can read.
  private static final int MOST_LINES = 200;

  private final String table;
  private final UnaryOperator<String> hideSecrets;
  private final List<Step> steps = new ArrayList<>();
  private final Progress progress;
  private final Set<Problem> warnings = new LinkedHashSet<>();
  private long stepsLeftOut;
  private long warningsLeftOut;
  private Optional<Long> before = Optional.empty();
  private Optional<TableSize> size = Optional.empty();
  private long staged;
  private long wouldRemove;
  private long published;
  private int commits;
  private boolean complete;
  private Optional<Instant> heldUntil = Optional.empty();
  private Optional<String> backlog = Optional.empty();
  private String ofGroup = "";
  private FailedRows offenders = FailedRows.NONE;
  private Optional<Verification> verification = Optional.empty();
  private Optional<DriftReport> drift = Optional.empty();
  private Optional<List<LocalDate>> changedDays = Optional.empty();
  private List<Column> columns = List.of();
  private final Map<String, RuleResults.Result> rules = new TreeMap<>();

  /** Makes a report that hides no secrets and tells nobody of its steps. */
  RunReport(String table) {
    this(table, UnaryOperator.identity(), Progress.NONE);
  }

  RunReport(String table, UnaryOperator<String> hideSecrets, Progress progress) {
    this.table = table;
    this.hideSecrets = hideSecrets;
    this.progress = progress;
  }

  void step(String name, String message) {
    if (steps.size() < MOST_LINES) {
      record(name, message);
    } else {
      stepsLeftOut++;
    }
  }

  private void record(String name, String message) {
    Step step = new Step(name, hideSecrets.apply(message));
    steps.add(step);
    progress.step(step.name(), step.message());
  }

  void warn(String warning) {
    warn(Problem.of(Problem.Code.WARNING, warning));
  }

  void warn(Problem warning) {
    if (warnings.size() < MOST_LINES || warning.code() == Problem.Code.RULE_WARNING) {
      warnings.add(warning.hiding(hideSecrets));
    } else {
      warningsLeftOut++;
    }
  }

  void warn(RuleFinding finding) {
    warn(
        Problem.of(
            finding.canBeOverruled() ? Problem.Code.RULE_WARNING : Problem.Code.WARNING,
            new Part.Fact("rule", finding.rule()),
            " failed: " + finding.message() + "."));
  }

  void measured(Write write, Measures stage) {
    counted(
        stage.scope(),
        stage.staged(),
        write.deletes() || write.guarded().deletesWhatIsMissing() ? stage.wouldRemove() : 0);
  }

  void counted(long scope, long rows, long removed) {
    before = before.or(() -> Optional.of(scope));
    staged += rows;
    wouldRemove += removed;
  }

  void held(ZonedDateTime until) {
    heldUntil = Optional.of(until.toInstant());
    record("Held", "The rows wait for review until " + Clocks.withZone(until) + ".");
  }

  /** Notes how much the source must keep while this run's table waits. */
  void backlog(String sentence) {
    backlog = Optional.of(sentence);
  }

  void offending(FailedRows rows) {
    offenders =
        new FailedRows(
            rows.columns(), rows.rows().stream().map(this::withoutSecrets).toList(), rows.total());
  }

  private List<@Nullable String> withoutSecrets(List<@Nullable String> row) {
    List<@Nullable String> cells = new ArrayList<>();
    for (String cell : row) {
      cells.add(cell == null ? null : hideSecrets.apply(cell));
    }
    return cells;
  }

  void shaped(TableShape shape) {
    columns = shape.columns();
  }

  void judged(String rule, RuleResults.Result result) {
    rules.merge(rule, result, BinaryOperator.maxBy(Comparator.naturalOrder()));
  }

  void changes(List<LocalDate> days) {
    changedDays = Optional.of(days);
  }

  void profiled(DriftReport report) {
    drift = Optional.of(report);
  }

  void verified(Verification found) {
    verification =
        Optional.of(
            new Verification(
                withoutSecrets(found.missing()),
                withoutSecrets(found.extra()),
                withoutSecrets(found.changed()),
                found.waiting(),
                found.columns()));
  }

  private Tally withoutSecrets(Tally rows) {
    return new Tally(
        rows.count(),
        rows.examples().stream().map(key -> key.stream().map(hideSecrets).toList()).toList());
  }

  long published() {
    return published;
  }

  int nextCommitNumber() {
    return commits + 1;
  }

  void committed(CommitRecord commit) {
    commits++;
    published += commit.rows();
    complete = commit.last();
    size = Optional.empty();
  }

  /** Notes what the table holds now. It asks only once after each commit. */
  void sized(Supplier<TableSize> now) {
    size = size.or(() -> Optional.of(now.get()));
  }

  /** Takes the target's word for what was committed. */
  void adopt(List<CommitRecord> proven) {
    proven.stream().filter(commit -> commit.number() > commits).forEach(this::committed);
    staged = Math.max(staged, published);
    step(
        "Settle",
        "The target has " + Words.count(proven.size(), "commit record") + " of this run.");
  }

  RunOutcome succeeded() {
    return outcome(RunOutcome.Kind.SUCCEEDED, List.of(), Optional.empty(), Optional.empty());
  }

  /** Returns a blocked outcome. The run log adds the remedies, which expire with the held rows. */
  RunOutcome blocked(List<RuleFinding> findings, Attempt attempt) {
    if (findings.get(0).rule().equals(RuleFinding.VERIFY)) {
      String name = attempt.load().name();
      Remedy repair =
          NextCommand.Action.VERIFY.of(name).with("repair").as("To publish the difference");
      return outcome(
          RunOutcome.Kind.BLOCKED,
          findings,
          Optional.of(Problem.of(Problem.Code.DIFFERS, findings.get(0).message(), repair)),
          Optional.empty());
    }
    List<String> lines = new ArrayList<>();
    List<RuleFinding> guards = findings.stream().filter(RuleFinding::canBeOverruled).toList();
    if (!guards.isEmpty()) {
      lines.add(guardMessage(guards) + "; nothing was published.");
      backlog.ifPresent(lines::add);
    }
    findings.stream()
        .filter(finding -> !finding.canBeOverruled())
        .map(RuleFinding::asWarning)
        .forEach(lines::add);
    if (guards.size() < findings.size()) {
      lines.add(tableState());
    }
    Problem problem =
        Problem.of(Problem.Code.BLOCKED, String.join("\n", lines) + ofGroup)
            .offering(
                offenders.rows().isEmpty()
                    ? List.of()
                    : List.of(
                        NextCommand.Action.INSPECT.of(attempt.runId()).as("To see the rows")));
    List<RuleFinding> shown =
        findings.stream()
            .map(finding -> new RuleFinding(finding.rule(), hideSecrets.apply(finding.message())))
            .toList();
    return outcome(RunOutcome.Kind.BLOCKED, shown, Optional.of(problem), Optional.empty());
  }

  RunOutcome failed(RunFailure failure) {
    if (complete) {
      warn(
          Problem.of(
              Problem.Code.WARNING,
              "All of the run was published, though afterwards: ",
              failure.problem()));
      return succeeded();
    }
    RunOutcome.Kind kind =
        switch (failure.kind()) {
          case PERMANENT -> RunOutcome.Kind.FAILED;
          case RETRYABLE -> RunOutcome.Kind.RETRYABLE;
          case REFUSED -> RunOutcome.Kind.REFUSED;
        };
    return outcome(
        kind,
        List.of(),
        Optional.of(failure.problem().followedBy("\n" + tableState() + ofGroup)),
        Optional.of(failure));
  }

  RunOutcome unknown(RunFailure failure) {
    Problem error =
        Problem.of(
            Problem.Code.UNKNOWN_OUTCOME,
            failure.problem(),
            "\nWhether this run changed "
                + table
                + " is not yet known; the next command that reaches the target will say.");
    return outcome(RunOutcome.Kind.UNKNOWN, List.of(), Optional.of(error), Optional.of(failure));
  }

  static String guardMessage(List<RuleFinding> guards) {
    return guards.stream()
        .map(guard -> (guard.isDrift() ? "Drift: " : "Safety guard: ") + guard.message())
        .collect(joining(".\n"));
  }

  private String tableState() {
    return commits == 0
        ? table + " is as it was; nothing was published"
        : "The next run resumes here; earlier commits published " + Words.count(published, "row");
  }

  private RunOutcome outcome(
      RunOutcome.Kind kind,
      List<RuleFinding> findings,
      Optional<Problem> error,
      Optional<Throwable> cause) {
    findings.forEach(finding -> judged(finding.rule(), RuleResults.Result.BLOCKED));
    List<Step> allSteps = new ArrayList<>(steps);
    if (stepsLeftOut > 0) {
      allSteps.add(new Step("More", Words.count(stepsLeftOut, "later step") + " not recorded."));
    }
    List<Problem> allWarnings = new ArrayList<>(warnings);
    if (warningsLeftOut > 0) {
      allWarnings.add(
          Problem.of(
              Problem.Code.WARNING,
              Words.count(warningsLeftOut, "later warning") + " not recorded."));
    }
    RowCounts rows = new RowCounts(before.orElse(0L), staged, wouldRemove, published);
    return new RunOutcome(
        kind,
        rows,
        size,
        findings,
        allWarnings,
        allSteps,
        error.map(problem -> problem.hiding(hideSecrets)),
        heldUntil,
        cause,
        offenders,
        verification,
        drift,
        new RuleResults(columns, new TreeMap<>(rules)),
        changedDays);
  }

  /** Adds a sentence on the other tables of its group to whatever stops the run. */
  void inGroup(String sentence) {
    ofGroup = "\n" + sentence;
  }

  /** Returns the outcome of a member that was not published because of another. */
  RunOutcome stoppedBy(Problem why) {
    return outcome(RunOutcome.Kind.SKIPPED, List.of(), Optional.of(why), Optional.empty());
  }

  boolean isComplete() {
    return complete;
  }
}
