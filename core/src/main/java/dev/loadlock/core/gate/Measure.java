package dev.loadlock.core.gate;

import java.util.List;

/** A count that a rule needs from the staged rows. */
public sealed interface Measure {
  /** The most examples that a tally carries. */
  int EXAMPLES = 5;

  /** The rows that have no value in a column. */
  record MissingValues(String column) implements Measure {}

  /** The keys that occur more than once, with the lowest ones as examples. */
  record RepeatedKeys(List<String> columns, NullParts nullParts) implements Measure {}

  /** How a key with a NULL in it is counted. */
  enum NullParts {
    LEFT_OUT,
    MATCH
  }
}
