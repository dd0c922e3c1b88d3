package dev.loadlock.core.drift;

/**
 * What a drift rule needs besides a sample of the staged rows. Nothing is fetched for a rule that
 * is off.
 */
public enum DriftInput {
  /** The exact lowest and highest numbers and dates. */
  EXTREMES,
  /** The sample's counterparts in the table. */
  STORED_ROWS,
  /** The row counts of published runs. */
  PAST_COUNTS
}
