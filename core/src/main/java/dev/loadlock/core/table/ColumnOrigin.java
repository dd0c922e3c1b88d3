package dev.loadlock.core.table;

import java.util.Map;
import java.util.Set;

/**
 * Where a table's column comes from.
 *
 * @param typed false until it has held a value, so that the first one can still decide its type
 * @param addedLater whether the table had rows before it had this column
 * @param proofs what its source's values have proved, such as that the day comes first
 */
public record ColumnOrigin(Heading heading, boolean typed, boolean addedLater, Set<String> proofs) {
  /** One of which nothing has been proved. */
  public ColumnOrigin(Heading heading, boolean typed, boolean addedLater) {
    this(heading, typed, addedLater, Set.of());
  }

  /** Whether a column's type is settled. That of one which no source has filled is. */
  public static boolean isTyped(String column, Map<String, ColumnOrigin> origins) {
    ColumnOrigin origin = origins.get(column);
    return origin == null || origin.typed();
  }
}
