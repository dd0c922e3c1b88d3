package dev.loadlock.postgres.capture;

/** The stream does not tell all that has happened to a table. The message says what it hides. */
final class SnapshotNeeded extends Exception {
  SnapshotNeeded(String why) {
    super(why);
  }
}
