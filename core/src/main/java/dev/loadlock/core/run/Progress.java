package dev.loadlock.core.run;

/** Hears how far a run has come. May be called from any thread. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (activity, rows) -> {};

  /**
   * Reports the current activity.
   *
   * @param activity such as {@code reading} or {@code staging}
   * @param rows how many rows this activity has handled so far
   */
  void report(String activity, long rows);

  /** Hears each line of the run's record as it is written. */
  default void step(String name, String message) {}
}
