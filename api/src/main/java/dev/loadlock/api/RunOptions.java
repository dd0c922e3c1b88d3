package dev.loadlock.api;

import static java.util.Objects.requireNonNull;

import dev.loadlock.control.execution.LoadFlags;
import dev.loadlock.control.execution.LoadRequest;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the options of one run, which match the flags of {@code loadlock load}. Each method returns
 * a copy. A load ignores the options that do not apply to it.
 */
public final class RunOptions {
  private enum Option {
    TEST,
    FULL_REFRESH,
    SKIP_GUARDS,
    ACCEPT_DRIFT,
    DATE,
    START_CURSOR,
    END_CURSOR,
    SYNCHRONIZE_DAYS,
    LOOP_INCREMENT,
    JOBS
  }

  private final Map<Option, String> given;

  private RunOptions(Map<Option, String> given) {
    this.given = given;
  }

  /** {@return the options of an ordinary run} */
  public static RunOptions defaults() {
    return new RunOptions(Map.of());
  }

  /**
   * Stages the rows and runs the checks, but publishes nothing. Guards only warn.
   *
   * @return a copy with this option
   */
  public RunOptions test() {
    return with(Option.TEST, "");
  }

  /**
   * Ignores the cursor, chooses the column types again and replaces the table. Guards still apply.
   *
   * @return a copy with this option
   */
  public RunOptions fullRefresh() {
    return with(Option.FULL_REFRESH, "");
  }

  /**
   * Skips the guards and drift, for this run alone. Checks still apply.
   *
   * @param reason for the guards' history
   * @return a copy with this option
   */
  public RunOptions skipGuards(String reason) {
    return with(Option.SKIP_GUARDS, reason);
  }

  /**
   * Publishes this run whatever drift finds, which makes its values the norm. Guards and checks
   * still apply.
   *
   * @param reason for the guards' history
   * @return a copy with this option
   */
  public RunOptions acceptDrift(String reason) {
    return with(Option.ACCEPT_DRIFT, reason);
  }

  /**
   * Sets the run's date, which ends a transformation's window.
   *
   * @param date by default today, in the project's time zone
   * @return a copy with this option
   */
  public RunOptions date(LocalDate date) {
    return with(Option.DATE, date.toString());
  }

  /**
   * Makes the run a backfill, which does not move the stored cursor.
   *
   * @param value the lowest cursor value to load, such as {@code "2026-03-01"}
   * @return a copy with this option
   */
  public RunOptions startCursor(String value) {
    return with(Option.START_CURSOR, value);
  }

  /**
   * Makes the run a backfill, which does not move the stored cursor.
   *
   * @param value the lowest cursor value that is too high to load
   * @return a copy with this option
   */
  public RunOptions endCursor(String value) {
    return with(Option.END_CURSOR, value);
  }

  /**
   * Overrides a transformation's {@code synchronize_days}.
   *
   * @param days the width of its window
   * @return a copy with this option
   */
  public RunOptions synchronizeDays(int days) {
    return with(Option.SYNCHRONIZE_DAYS, Integer.toString(days));
  }

  /**
   * Overrides a transformation's {@code loop_increment}.
   *
   * @param width of each part of its window
   * @return a copy with this option
   */
  public RunOptions loopIncrement(Duration width) {
    return with(Option.LOOP_INCREMENT, Settings.length(width));
  }

  /**
   * Lets several loads of a project run at once.
   *
   * @param count by default 1, but for many small loads into DuckDB
   * @return a copy with this option
   */
  public RunOptions jobs(int count) {
    return with(Option.JOBS, Integer.toString(count));
  }

  LoadRequest request(List<String> names, LocalDate today) {
    if (names.isEmpty()
        && (given.containsKey(Option.SKIP_GUARDS) || given.containsKey(Option.ACCEPT_DRIFT))) {
      String method = given.containsKey(Option.SKIP_GUARDS) ? "skipGuards" : "acceptDrift";
      throw new RefusedException(
          "RunOptions." + method + " needs the names of the loads that it is meant for.");
    }
    return new LoadFlags(
            get(Option.DATE),
            Optional.empty(),
            Optional.empty(),
            get(Option.START_CURSOR),
            get(Option.END_CURSOR),
            get(Option.SYNCHRONIZE_DAYS).map(Integer::valueOf),
            get(Option.LOOP_INCREMENT),
            given.containsKey(Option.FULL_REFRESH),
            given.containsKey(Option.SKIP_GUARDS),
            given.containsKey(Option.ACCEPT_DRIFT),
            get(Option.SKIP_GUARDS).or(() -> get(Option.ACCEPT_DRIFT)),
            given.containsKey(Option.TEST))
        .request(names, today, get(Option.JOBS).map(Integer::valueOf));
  }

  private Optional<String> get(Option option) {
    return Optional.ofNullable(given.get(option));
  }

  private RunOptions with(Option option, String value) {
    Map<Option, String> more = new HashMap<>(given);
    more.put(option, requireNonNull(value));
    return new RunOptions(more);
  }
}
