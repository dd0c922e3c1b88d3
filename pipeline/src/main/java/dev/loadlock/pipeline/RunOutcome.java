package dev.loadlock.pipeline;

import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.drift.DriftReport;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.rule.RuleFinding;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.targets.FailedRows;
import dev.loadlock.ports.targets.TableSize;
import dev.loadlock.ports.targets.Verification;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How an attempt ended.
 *
 * @param findings of the guards and checks that stopped it
 * @param cautions what deserves a look, and did not stop it
 * @param heldUntil present if its rows wait for review
 * @param size of the table afterwards, if that is known
 * @param cause for a person who asks to see it; never stored
 * @param verification what a comparison with the source found
 * @param drift the staged rows beside what is usual
 * @param changedDays those of its window whose rows it changed, if that is known
 */
public record RunOutcome(
    Kind kind,
    RowCounts rows,
    Optional<TableSize> size,
    List<RuleFinding> findings,
    List<Problem> cautions,
    List<Step> steps,
    Optional<Problem> problem,
    Optional<Instant> heldUntil,
    Optional<Throwable> cause,
    FailedRows offenders,
    Optional<Verification> verification,
    Optional<DriftReport> drift,
    RuleResults rules,
    Optional<List<LocalDate>> changedDays) {
  /** The ways to end. */
  public enum Kind {
    SUCCEEDED,
    /** A check or a guard stopped it. */
    BLOCKED,
    FAILED,
    /** It failed, and may pass if it is tried again. */
    RETRYABLE,
    /** The table's contents rule the request out. */
    REFUSED,
    /** It did not start, since something that it needs failed or is not there. */
    SKIPPED,
    /** A commit may have happened, and its record cannot be read yet. */
    UNKNOWN
  }

  /** Returns each failed guard and check, once. */
  public List<String> blockedBy() {
    return findings.stream().map(RuleFinding::rule).distinct().toList();
  }

  /** Returns its problem, as the command line words it. */
  public Optional<String> error() {
    return problem.map(Problem::toString);
  }

  /** Returns its cautions, as the command line words them. */
  public List<String> warnings() {
    return cautions.stream().map(Problem::toString).toList();
  }

  /** Returns the same outcome with these warnings before its own. */
  public RunOutcome warningOf(List<String> notices) {
    List<Problem> all =
        Stream.concat(
                notices.stream().map(notice -> Problem.of(Problem.Code.WARNING, notice)),
                cautions.stream())
            .toList();
    return with(all, problem);
  }

  /** Returns the same outcome with the advice that suits a member of a group. */
  public RunOutcome inGroup() {
    return with(cautions, problem.map(RepairAdvice::inGroup));
  }

  private RunOutcome with(List<Problem> otherCautions, Optional<Problem> otherProblem) {
    return new RunOutcome(
        kind,
        rows,
        size,
        findings,
        otherCautions,
        steps,
        otherProblem,
        heldUntil,
        cause,
        offenders,
        verification,
        drift,
        rules,
        changedDays);
  }

  /** Returns the outcome of an attempt whose own account is lost, from the commits that it made. */
  public static RunOutcome of(List<CommitRecord> commits, String table, RunFailure why) {
    RunReport report = new RunReport(table);
    report.adopt(commits);
    return report.failed(why);
  }

  /** Returns the outcome of an attempt whose commits cannot be looked up yet. */
  public static RunOutcome unknown(String table, String why) {
    return new RunReport(table).unknown(new RunFailure(why));
  }

  /** Returns the outcome of an attempt that did not start. */
  public static RunOutcome skipped(Problem why) {
    return new RunOutcome(
        Kind.SKIPPED,
        RowCounts.NONE,
        Optional.empty(),
        List.of(),
        List.of(),
        List.of(),
        Optional.of(why),
        Optional.empty(),
        Optional.empty(),
        FailedRows.NONE,
        Optional.empty(),
        Optional.empty(),
        RuleResults.NONE,
        Optional.empty());
  }
}
