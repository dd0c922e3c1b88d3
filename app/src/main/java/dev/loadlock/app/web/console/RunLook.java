package dev.loadlock.app.web.console;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunRequest;
import java.util.stream.Stream;

/**
 * How a run's result is shown. Each has its own word and icon, so colour is never the only sign.
 */
public enum RunLook {
  RUNNING("Running", "active", "running"),
  PUBLISHED("Published", "good", "check"),
  RESTORED("Restored", "good", "undo"),
  PURGED("Purged", "good", "bin"),
  TESTED("Tested", "neutral", "check"),
  BLOCKED("Blocked", "bad", "barred"),
  FAILED("Failed", "bad", "close"),
  SKIPPED("Skipped", "neutral", "skip"),
  UNKNOWN("Unknown", "caution", "alert");

  private final String label;
  private final String tone;
  private final String icon;

  RunLook(String label, String tone, String icon) {
    this.label = label;
    this.tone = tone;
    this.icon = icon;
  }

  public static RunLook of(Run run) {
    return switch (run.status()) {
      case RUNNING -> RUNNING;
      case SUCCEEDED ->
          switch (run.request().trigger()) {
            case RunRequest.UNDO -> RESTORED;
            case RunRequest.PURGE -> PURGED;
            default -> run.request().parameters().isTest() ? TESTED : PUBLISHED;
          };
      case FAILED -> run.blockedBy().isEmpty() ? FAILED : BLOCKED;
      case SKIPPED -> SKIPPED;
      case UNKNOWN -> UNKNOWN;
    };
  }

  /** The first line of its message. */
  public static String headline(Run run) {
    return run.error().flatMap(error -> error.lines().findFirst()).orElse("");
  }

  public static String notes(Run run) {
    return Stream.concat(run.blockedBy().stream(), run.remarks().stream()).collect(joining(" · "));
  }

  public boolean changedTheTable() {
    return this == PUBLISHED || this == RESTORED || this == PURGED;
  }

  public String label() {
    return label;
  }

  /** The class that colours it. */
  public String tone() {
    return tone;
  }

  public String icon() {
    return icon;
  }
}
