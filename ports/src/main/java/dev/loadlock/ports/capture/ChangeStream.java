package dev.loadlock.ports.capture;

import dev.loadlock.ports.database.Database;
import dev.loadlock.ports.targets.LockWait;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A database that keeps its changes in a slot until it is told to let them go. Its tables are
 * {@link CapturedTable}s. Each has a position of its own, as text that only the stream can read.
 * Streams that share a slot have the same description.
 */
public interface ChangeStream extends Database {
  /** Names the slot and its server, without secrets. */
  String description();

  /**
   * Looks at what has happened since these positions, in one pass and without loading it.
   *
   * @return for each key whose table needs no run, how far it is known to have no changes
   */
  Map<String, String> findQuiet(Map<String, String> positions, LockWait lockWait);

  /**
   * Whether the server could free enough WAL, with the later position stored, to merit a commit.
   */
  boolean isWorthStoring(String stored, String later);

  /**
   * Lets the server forget the changes before the least of the positions. Does nothing while the
   * slot is in use, a table's snapshot is being loaded, or the slot is another environment's.
   *
   * @param committed asked once, for the stored position of every table that has one
   */
  void release(Supplier<List<String>> committed, LockWait lockWait);

  /** Drops the slot, and says in a sentence what became of it. Refuses another environment's. */
  String drop(LockWait lockWait);
}
