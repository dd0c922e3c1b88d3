package dev.loadlock.control.runs;

import java.util.Optional;

/**
 * How far a running attempt has come.
 *
 * @param activity such as {@code reading}; empty before its first report
 * @param rows how many rows that activity has handled
 * @param stoppedBy who has asked it to stop
 */
public record RunProgress(String activity, long rows, Optional<String> stoppedBy) {
  static final RunProgress STARTING = new RunProgress("", 0, Optional.empty());
}
