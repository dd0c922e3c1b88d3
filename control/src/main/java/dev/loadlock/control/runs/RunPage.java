package dev.loadlock.control.runs;

import java.util.List;
import java.util.Optional;

/** A stretch of a run log, newest first. */
public record RunPage(List<Run> runs, boolean isNewest, boolean hasOlder) {
  /**
   * Which stretch is wanted. It starts at an id, so a late page costs no more than the first.
   *
   * @param before only runs with lower ids
   */
  public record Request(Optional<Long> before, boolean failedOnly, int size) {}
}
