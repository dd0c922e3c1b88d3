package dev.loadlock.core.checkpoint;

import dev.loadlock.core.table.TableName;

/**
 * The highest value of {@code column} that has been loaded, or a position in a stream of changes.
 */
public record StoredCursor(String column, String value) {
  /** Stands in the name that a position has in place of a column. */
  public static final String POSITION = TableName.RESERVED_PREFIX + "_position";

  public boolean isPosition() {
    return column.contains(POSITION);
  }
}
