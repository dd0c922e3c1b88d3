package dev.loadlock.control.runs;

import dev.loadlock.core.gate.Finding;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.core.pipeline.RowCounts;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.pipeline.Step;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** One attempt of a run, as the run log has it. */
public record Run(
    long id,
    int attempt,
    RunRequest request,
    AttemptStart start,
    Optional<Instant> finishedAt,
    RunStatus status,
    RowCounts rows,
    List<String> blockedBy,
    List<String> warnings,
    List<Step> steps,
    Optional<String> error) {
  public static final String DISMISSED = "Dismissed";
  public static final String APPROVED = "Approved";
  public static final String DISCARDED = "Discarded";
  public static final String UNDONE = "Undone";
  public static final String NOT_NOTIFIED = "Notification Failed";

  static Run started(long id, int attempt, RunRequest request, AttemptStart start) {
    return new Run(
        id,
        attempt,
        request,
        start,
        Optional.empty(),
        RunStatus.RUNNING,
        RowCounts.NONE,
        List.of(),
        List.of(),
        List.of(),
        Optional.empty());
  }

  /** This attempt with an outcome, added to whatever was known of it before. */
  public Run ended(Outcome outcome, Instant at) {
    RowCounts counts =
        rows.equals(RowCounts.NONE)
            ? outcome.rows()
            : new RowCounts(
                rows.before(),
                rows.staged(),
                rows.wouldRemove(),
                Math.max(rows.published(), outcome.rows().published()));
    return new Run(
        id,
        attempt,
        request,
        start,
        finishedAt.or(() -> Optional.of(at)),
        RunStatus.of(outcome),
        counts,
        outcome.blockedBy(),
        concat(warnings, outcome.warnings()),
        concat(steps, outcome.steps()),
        outcome.error());
  }

  public Run withWarning(String warning) {
    return new Run(
        id,
        attempt,
        request,
        start,
        finishedAt,
        status,
        rows,
        blockedBy,
        concat(warnings, List.of(warning)),
        steps,
        error);
  }

  public Run withStep(Step step) {
    return new Run(
        id,
        attempt,
        request,
        start,
        finishedAt,
        status,
        rows,
        blockedBy,
        warnings,
        concat(steps, List.of(step)),
        error);
  }

  /** Why reports of this attempt's failure did not arrive. */
  public List<String> failedDeliveries() {
    return steps.stream()
        .filter(step -> step.name().equals(NOT_NOTIFIED))
        .map(Step::message)
        .toList();
  }

  /** {@code 0.2s}. Empty text while it goes on. */
  public String took() {
    return finishedAt.map(end -> Durations.elapsed(Duration.between(start.at(), end))).orElse("");
  }

  /** What a list of runs should say of it, in a word or two each. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    if (!request.readsSource()) {
      request
          .rerunOf()
          .ifPresent(
              other ->
                  remarks.add((request.publishes() ? "approves" : "undoes") + " run " + other));
    } else if (request.parameters().skipsGuards()) {
      remarks.add("guards skipped");
    } else if (request.parameters().overrules()) {
      remarks.add("drift accepted");
    }
    if (request.parameters().task() == RunParameters.Task.REPAIR) {
      remarks.add("repair");
    }
    if (attempt > 1) {
      remarks.add("attempt " + attempt);
    }
    if (!warnings.isEmpty()) {
      remarks.add(Words.count(warnings.size(), "warning"));
    }
    if (!failedDeliveries().isEmpty()) {
      remarks.add("notification failed");
    }
    decisions().forEach(step -> remarks.add(step.name().toLowerCase(Locale.ROOT)));
    return remarks;
  }

  /** What people have made of it since it ended. */
  public List<Step> decisions() {
    return steps.stream()
        .filter(step -> List.of(APPROVED, DISCARDED, UNDONE, DISMISSED).contains(step.name()))
        .toList();
  }

  /** Whether a guard or drift stopped it, which a person can overrule. */
  public boolean failedByGuard() {
    return status == RunStatus.FAILED && blockedBy.stream().anyMatch(Finding::canBeOverruled);
  }

  /** The least that it takes to get past what stopped it. */
  public Gate.Mode overruling() {
    return blockedBy.stream().anyMatch(rule -> rule.startsWith(Finding.GUARD_PREFIX))
        ? Gate.Mode.SKIP_GUARDS
        : Gate.Mode.ACCEPT_DRIFT;
  }

  public boolean isDismissed() {
    return hasStep(DISMISSED);
  }

  public boolean failedByCheck() {
    return blockedBy.stream()
        .anyMatch(rule -> !Finding.canBeOverruled(rule) && !rule.equals(Finding.VERIFY));
  }

  /**
   * Whether its rows were held, and nobody has decided on them. Only the target knows if they still
   * are.
   */
  public boolean awaitsReview() {
    return hasStep(Step.HELD) && !hasStep(APPROVED) && !hasStep(DISCARDED);
  }

  /** Whether it changed its table, as far as the run log knows, and has not been undone. */
  public boolean mayBeUndone() {
    return request.publishes()
        && !request.parameters().isTest()
        && !hasStep(UNDONE)
        && (status == RunStatus.SUCCEEDED || (status == RunStatus.FAILED && rows.published() > 0));
  }

  public boolean hasStep(String name) {
    return steps.stream().anyMatch(step -> step.name().equals(name));
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
