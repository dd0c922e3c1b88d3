package dev.loadlock.core.pipeline;

/**
 * A run's counts.
 *
 * @param before the stored rows in its scope
 * @param published the staged rows that were accepted
 */
public record RowCounts(long before, long staged, long wouldRemove, long published) {
  public static final RowCounts NONE = new RowCounts(0, 0, 0, 0);
}
