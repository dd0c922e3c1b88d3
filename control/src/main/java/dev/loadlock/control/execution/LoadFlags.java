package dev.loadlock.control.execution;

import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.problem.Part;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Refusal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** The flags of {@code load} as someone gave them, so that every entry point judges them alike. */
public record LoadFlags(
    Optional<String> date,
    Optional<String> fromDate,
    Optional<String> toDate,
    Optional<String> startCursor,
    Optional<String> endCursor,
    Optional<Integer> synchronizeDays,
    Optional<String> loopIncrement,
    boolean fullRefresh,
    boolean skipGuards,
    boolean acceptDrift,
    Optional<String> reason,
    boolean test) {
  private static final int MOST_DATES = 3660;

  /** Refuses flags that are wrong, alone or together. */
  public LoadRequest request(List<String> names, LocalDate today, Optional<Integer> jobs) {
    if (jobs.orElse(1) < 1) {
      throw wrong(Part.option("jobs"), " must be 1 or more.");
    }
    if (skipGuards && test) {
      throw wrong(
          Part.option("skip_guards"),
          " cannot go with ",
          Part.option("test"),
          ": a test run has no guards to skip.");
    }
    if (acceptDrift && test) {
      throw wrong(
          Part.option("accept_drift"),
          " cannot go with ",
          Part.option("test"),
          ": drift stops no test run.");
    }
    if (fromDate.isPresent() != toDate.isPresent() || (date.isPresent() && fromDate.isPresent())) {
      throw wrong(
          "Give either ",
          Part.option("date"),
          ", or both ",
          Part.option("from_date"),
          " and ",
          Part.option("to_date"),
          ".");
    }
    if (synchronizeDays.orElse(1) < 1) {
      throw wrong(Part.option("synchronize_days"), " must be 1 or more.");
    }
    if (loopIncrement.isPresent() && loopIncrement.flatMap(Durations::parsePositive).isEmpty()) {
      throw wrong(Part.option("loop_increment"), " must be a length of time, such as 1d.");
    }
    LocalDate first = parse("from_date", fromDate).or(() -> parse("date", date)).orElse(today);
    LocalDate last = parse("to_date", toDate).orElse(first);
    if (last.isBefore(first) || ChronoUnit.DAYS.between(first, last) >= MOST_DATES) {
      throw wrong(
          Part.option("to_date"),
          " must be from ",
          Part.option("from_date"),
          " to " + Words.count(MOST_DATES - 1, "day") + " after it.");
    }
    Gate.Mode unlessTest =
        skipGuards
            ? Gate.Mode.SKIP_GUARDS
            : acceptDrift ? Gate.Mode.ACCEPT_DRIFT : Gate.Mode.ENFORCE;
    RunParameters parameters =
        new RunParameters(
            first,
            startCursor,
            endCursor,
            synchronizeDays,
            loopIncrement,
            fullRefresh,
            test ? Gate.Mode.TEST : unlessTest,
            reason,
            date.isEmpty() && fromDate.isEmpty(),
            RunParameters.Task.LOAD);
    return new LoadRequest(names, parameters, last, jobs.orElse(LoadRequest.AS_MANY_AS_PAY));
  }

  private static Optional<LocalDate> parse(String option, Optional<String> text) {
    try {
      return text.map(LocalDate::parse);
    } catch (DateTimeParseException e) {
      throw wrong(
          Part.option(option),
          " must be a date such as 2026-03-05, not " + text.orElseThrow() + ".");
    }
  }

  public static Refusal wrong(Object... why) {
    return new Refusal(Problem.Code.BAD_OPTIONS, why);
  }
}
