package dev.loadlock.folders.manifest;

import dev.loadlock.core.checkpoint.StoredCursor;
import java.util.Optional;

/**
 * A file of rows. It never changes, and its name is never used again: a reader that opens it twice,
 * for a footer or for each split, would mix two commits.
 *
 * @param path where it is stored, from the target's root
 * @param highest its highest cursor value, if every row has one; runs that start later pass it over
 */
public record DataFile(String path, long rows, long bytes, Optional<StoredCursor> highest) {
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
