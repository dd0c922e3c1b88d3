package dev.loadlock.core.gate;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * What a target counted.
 *
 * @param scope the stored rows that the write concerns
 */
public record Measures(long staged, long scope, Map<Measure, Tally> tallies) {
  /** By how many rows replacing the scope would shrink it. */
  public long shrinkage() {
    return Math.max(0, scope - staged);
  }

  public Tally of(Measure measure) {
    return requireNonNull(tallies.get(measure), "the target did not take this measure");
  }
}
