package dev.loadlock.core.pipeline;

/** One line of a run's record. */
public record Step(String name, String message) {
  /** The step of a run whose rows wait for review. */
  public static final String HELD = "Held";

  public static final String GUARDS_SKIPPED = "Safety Guards Skipped";
  public static final String DRIFT_ACCEPTED = "Drift Accepted";
}
