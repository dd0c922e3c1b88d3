package dev.loadlock.folders.store;

import dev.loadlock.core.check.Quarantine;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.folders.manifest.DataFile;
import dev.loadlock.folders.manifest.Manifest;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** One table's part of a {@link Store}. Every failure is a {@code RunFailure}. */
public interface TableStore {
  /** What a file is stored for. */
  enum Use {
    ROWS,
    QUARANTINE,
    /** Held rows and undo, which no reader of the table may see. */
    COPY;

    /** The table whose folder shows these files. */
    public TableName shownAs(TableName table) {
      return this == QUARANTINE ? Quarantine.tableOf(table) : table;
    }
  }

  /** The right to write to the table. */
  interface Lock {
    /** Whether the last holder sent a commit that may still arrive. */
    default boolean followsUnfinished() {
      return false;
    }

    /** Fails if the lock has been lost. Call it before this attempt commits. */
    default void confirm(String attemptId) {}

    /**
     * Never fails.
     *
     * @param unfinished true if a commit was sent that may still arrive
     */
    void release(boolean unfinished);
  }

  /** The failure of a commit that was made from an earlier revision. */
  static RunFailure overtaken(TableName table) {
    return RunFailure.retryable("Another run wrote to " + table + " in the meantime. Run again.");
  }

  /** Empty while someone else has it. */
  Optional<Lock> tryLock();

  /** Whether this attempt sent a commit that may still arrive. */
  boolean mayStillCommit(String attemptId);

  Optional<Manifest> read();

  /**
   * Puts a manifest in place of the revision before it, which this object has read or committed.
   *
   * @throws CommitUnknown if that may have happened; after any other exception it has not
   */
  void commit(Manifest next);

  /** Whether a commit changes all that the table's folder shows at once. */
  boolean swapsFolders();

  /** Rows beyond this size go to a further file. */
  OptionalLong largestFile();

  /** The path under which such files are stored, ending in {@code /}. */
  String folderOf(Use use);

  /** The sizes of the files that are stored in one of those folders, by name. */
  Map<String, Long> stored(String folder);

  /** The same, of all that a reader finds in the folder of the table or of its quarantine. */
  Map<String, Long> shown(Use use);

  /** Stores a local file durably, and may take it away. */
  void put(Path local, String path);

  void copy(String from, String to);

  /** A local file with a stored one's content, which it may put in {@code downloads}. */
  Path fetch(DataFile file, Path downloads);

  void delete(String path);

  /** Removes what it made for other revisions than this one, apart from files of rows. */
  void tidy(Manifest current);

  /**
   * Erases what the store itself has kept of files that were deleted or replaced. Needs a manifest.
   */
  default void eraseOldVersions() {}
}
