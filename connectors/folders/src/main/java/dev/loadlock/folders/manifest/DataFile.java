package dev.loadlock.folders.manifest;

import dev.loadlock.core.target.StoredCursor;
import java.util.Optional;

/**
 * A file of rows. It never changes, and its path is never used again.
 *
 * @param path where it is stored, from the target's root
 * @param name what its table's folder calls it
 * @param highest its highest cursor value, if every row has one; runs that start later pass it over
 */
public record DataFile(
    String path, String name, long rows, long bytes, Optional<StoredCursor> highest) {
  public DataFile named(String other) {
    return new DataFile(path, other, rows, bytes, highest);
  }
}
