package dev.loadlock.core.pipeline;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.drift.DriftReport;
import dev.loadlock.core.gate.Finding;
import dev.loadlock.core.gate.Measures;
import dev.loadlock.core.gate.Tally;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.core.target.Offenders;
import dev.loadlock.core.target.TableSize;
import dev.loadlock.core.target.Verification;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
  private final Set<String> warnings = new LinkedHashSet<>();
  private long stepsLeftOut;
  private long warningsLeftOut;
  private Optional<Long> before = Optional.empty();
  private Optional<TableSize> size = Optional.empty();
  private long staged;
  private long wouldRemove;
  private long published;
  private int commits;
  private boolean complete;
  private boolean held;
  private Optional<String> backlog = Optional.empty();
  private Offenders offenders = Offenders.NONE;
  private Optional<Verification> verification = Optional.empty();
  private Optional<DriftReport> drift = Optional.empty();

  RunReport(String table, UnaryOperator<String> hideSecrets) {
    this.table = table;
    this.hideSecrets = hideSecrets;
  }

  void step(String name, String message) {
    if (steps.size() < MOST_LINES) {
      steps.add(new Step(name, hideSecrets.apply(message)));
    } else {
      stepsLeftOut++;
    }
  }

  void warn(String warning) {
    if (warnings.size() < MOST_LINES) {
      warnings.add(hideSecrets.apply(warning));
    } else {
      warningsLeftOut++;
    }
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

  void held(Instant until) {
    held = true;
    step(
        Step.HELD, "The rows wait for review until " + until.truncatedTo(ChronoUnit.SECONDS) + ".");
  }

  /** What it costs the source while this run's table waits. */
  void backlog(String sentence) {
    backlog = Optional.of(sentence);
  }

  void offending(Offenders rows) {
    offenders =
        new Offenders(rows.columns(), rows.rows().stream().map(this::withoutSecrets).toList());
  }

  private List<@Nullable String> withoutSecrets(List<@Nullable String> row) {
    List<@Nullable String> cells = new ArrayList<>();
    for (String cell : row) {
      cells.add(cell == null ? null : hideSecrets.apply(cell));
    }
    return cells;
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

  Outcome succeeded() {
    return outcome(Outcome.Kind.SUCCEEDED, List.of(), Optional.empty(), Optional.empty());
  }

  Outcome blocked(List<Finding> findings, long runId) {
    if (findings.get(0).rule().equals(Finding.VERIFY)) {
      return outcome(
          Outcome.Kind.BLOCKED, findings, Optional.of(findings.get(0).message()), Optional.empty());
    }
    List<String> lines = new ArrayList<>();
    List<Finding> guards = findings.stream().filter(Finding::canBeOverruled).toList();
    if (!guards.isEmpty()) {
      lines.add(guardMessage(guards) + "; nothing was published.");
      backlog.ifPresent(lines::add);
      if (held) {
        lines.add("  To see what it would change:           loadlock inspect " + runId);
      }
      lines.add("  If the source is wrong, fix it, then:  loadlock runs restart " + runId);
      boolean isOnlyDrift = guards.stream().allMatch(Finding::isDrift);
      String rerun =
          "loadlock runs rerun " + runId + (isOnlyDrift ? " --accept-drift" : " --skip-guards");
      lines.add(
          "  If this is expected:                   "
              + (held ? "loadlock approve " + runId + " --reason TEXT" : rerun));
      if (held) {
        lines.add(
            (isOnlyDrift
                    ? "  To read again, and accept it:          "
                    : "  To read again, without guards:         ")
                + rerun);
      }
    }
    findings.stream()
        .filter(finding -> !finding.canBeOverruled())
        .map(Finding::asWarning)
        .forEach(lines::add);
    if (!offenders.rows().isEmpty()) {
      lines.add("  To see the rows:  loadlock inspect " + runId);
    }
    if (guards.size() < findings.size()) {
      lines.add(tableState());
    }
    List<Finding> shown =
        findings.stream()
            .map(finding -> new Finding(finding.rule(), hideSecrets.apply(finding.message())))
            .toList();
    return outcome(
        Outcome.Kind.BLOCKED, shown, Optional.of(String.join("\n", lines)), Optional.empty());
  }

  Outcome failed(RunFailure failure) {
    if (complete) {
      warn("All of the run was published, though afterwards: " + failure.getMessage());
      return succeeded();
    }
    Outcome.Kind kind =
        switch (failure.kind()) {
          case PERMANENT -> Outcome.Kind.FAILED;
          case RETRYABLE -> Outcome.Kind.RETRYABLE;
          case REFUSED -> Outcome.Kind.REFUSED;
        };
    return outcome(
        kind,
        List.of(),
        Optional.of(failure.getMessage() + "\n" + tableState()),
        Optional.of(failure));
  }

  Outcome unknown(RunFailure failure) {
    String error =
        failure.getMessage()
            + "\nWhether this run changed "
            + table
            + " is not yet known; the next command that reaches the target will say.";
    return outcome(Outcome.Kind.UNKNOWN, List.of(), Optional.of(error), Optional.of(failure));
  }

  static String guardMessage(List<Finding> guards) {
    return guards.stream()
        .map(guard -> (guard.isDrift() ? "Drift: " : "Safety guard: ") + guard.message())
        .collect(joining(".\n"));
  }

  private String tableState() {
    return commits == 0
        ? table + " is as it was; nothing was published"
        : "The next run resumes here; earlier commits published " + Words.count(published, "row");
  }

  private Outcome outcome(
      Outcome.Kind kind,
      List<Finding> findings,
      Optional<String> error,
      Optional<Throwable> cause) {
    List<Step> allSteps = new ArrayList<>(steps);
    if (stepsLeftOut > 0) {
      allSteps.add(new Step("More", Words.count(stepsLeftOut, "later step") + " not recorded."));
    }
    List<String> allWarnings = new ArrayList<>(warnings);
    if (warningsLeftOut > 0) {
      allWarnings.add(Words.count(warningsLeftOut, "later warning") + " not recorded.");
    }
    RowCounts rows = new RowCounts(before.orElse(0L), staged, wouldRemove, published);
    return new Outcome(
        kind,
        rows,
        size,
        findings,
        allWarnings,
        allSteps,
        error.map(hideSecrets),
        cause,
        offenders,
        verification,
        drift);
  }
}
