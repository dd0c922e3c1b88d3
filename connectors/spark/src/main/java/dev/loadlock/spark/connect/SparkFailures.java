package dev.loadlock.spark.connect;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Words what Spark throws. */
public final class SparkFailures {
  private static final int LONGEST = 600;
  private static final Pattern UNREACHABLE =
      Pattern.compile(
          "StatusRuntimeException: (UNAVAILABLE|DEADLINE_EXCEEDED|CANCELLED)|INVALID_HANDLE|RetriesExceeded|stopped SparkContext|SparkContext was shut down");
  private static final Pattern LOST_WORK =
      Pattern.compile(
          "ExecutorLostFailure|CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND|FetchFailed|Checkpoint block");
  private static final Pattern CONFLICT =
      Pattern.compile(
          "CommitFailedException|Found conflicting files|Missing required files to delete");
  private static final Pattern LINE = Pattern.compile("(?:; |\\()line (\\d{1,9}),? pos");

  private SparkFailures() {}

  /** Spark's name for what went wrong, such as {@code TABLE_OR_VIEW_NOT_FOUND}, or empty. */
  public static String condition(RunFailure failure) {
    // Iceberg's own exception has no condition.
    if (String.valueOf(failure.getCause()).contains("NoSuchNamespaceException")) {
      return "SCHEMA_NOT_FOUND";
    }
    return failure.getCause() instanceof SparkThrowable thrown
        ? Objects.requireNonNullElse(thrown.getCondition(), "")
        : "";
  }

  /** Whether Iceberg refused a commit because another came between. */
  public static boolean isConflict(RunFailure failure) {
    return CONFLICT.matcher(String.valueOf(failure.getCause())).find();
  }

  /** The line of the statement at which Spark places it, else 1. */
  public static int line(RunFailure failure) {
    String context =
        failure.getCause() instanceof SparkThrowable thrown && thrown.getQueryContext().length > 0
            ? thrown.getQueryContext()[0].summary()
            : "";
    Matcher line = LINE.matcher(failure.getCause() + context);
    return line.find() ? Integer.parseInt(line.group(1)) : 1;
  }

  static RunFailure unreachable(Remote remote) {
    return RunFailure.retryable(
        "The Spark Connect server at %s cannot be reached, or has restarted. Check remote, and that the server is running."
            .formatted(remote.address()));
  }

  static RunFailure explain(Remote remote, Throwable thrown, boolean showValues) {
    if (thrown instanceof RunFailure failure) {
      return failure;
    }
    String all = thrown + " " + thrown.getCause();
    String condition =
        thrown instanceof SparkThrowable spark
            ? Objects.requireNonNullElse(spark.getCondition(), "")
            : "";
    String state =
        thrown instanceof SparkThrowable spark
            ? Objects.requireNonNullElse(spark.getSqlState(), "")
            : "";
    // Classes 22 and 42 are about values and statements, which may say anything.
    boolean isOfTheCluster = !state.startsWith("22") && !state.startsWith("42");
    if (isOfTheCluster && UNREACHABLE.matcher(all).find()) {
      return unreachable(remote);
    }
    if (isOfTheCluster
        && all.matches("(?s).*StatusRuntimeException: (UNAUTHENTICATED|PERMISSION_DENIED).*")) {
      return new RunFailure(
          "The Spark Connect server at "
              + remote.address()
              + " refused the sign-in. Check the token in remote.");
    }
    if (isOfTheCluster && LOST_WORK.matcher(all).find()) {
      return RunFailure.retryable(
          "The cluster lost an executor, and with it some of this run's work. Run again.");
    }
    if (isOfTheCluster && CONFLICT.matcher(all).find()) {
      return new RunFailure(
          RunFailure.Kind.RETRYABLE,
          "Another writer committed to the table at the same moment. Run again.",
          thrown);
    }
    if (!showValues && !(thrown instanceof AnalysisException)) {
      return new RunFailure(
          "Spark: "
              + (condition.isEmpty() ? thrown.getClass().getSimpleName() : condition)
              + ". Its details may quote a value, and show_values is false.");
    }
    return new RunFailure("Spark: " + words(thrown), thrown);
  }

  /** On one line, without the plan, the echo of the statement and the stack of a failed task. */
  private static String words(Throwable thrown) {
    String text =
        Objects.requireNonNullElse(thrown.getMessage(), thrown.toString())
            .replaceFirst("(?s)^.*?most recent failure: Lost task [^\n]*?\\): ", "")
            .replaceFirst("(?s)\\s*(SQLSTATE: |\n== SQL|\n\tat |;\n|\n\nJVM stacktrace).*", "")
            .replaceFirst("(?s) Verify the spelling and correctness.*", "")
            .replace("Syntax error", "syntax error")
            .strip()
            .replaceAll("\\s*\n\\s*", " ");
    return Words.printable(text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text);
  }
}
