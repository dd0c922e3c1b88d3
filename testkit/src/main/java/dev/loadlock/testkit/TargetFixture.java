package dev.loadlock.testkit;

import dev.loadlock.core.target.TargetKind;

/** A fresh, empty place for one test's tables. */
public interface TargetFixture {
  /** The target's kind, with its connections wrapped in these faults. */
  TargetKind kind(Faults faults);

  /** The lines under {@code [connections.NAME]}. */
  String connectionSettings();

  /** Runs statements as another user of the database would. */
  void execute(String sql);

  /** Spares a long test the time of opening the place for each call, until the answer is run. */
  default Runnable keepOpen() {
    return () -> {};
  }

  /** Frees the place, where its folder's end does not. */
  default void drop() {}
}
