package dev.loadlock.core.source;

import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.Heading;
import java.util.Optional;
import java.util.Set;

/** One column of a surveyed source. */
public interface SourceColumn {
  /** Distinct among the survey's columns. */
  Heading heading();

  /** Called before its type is asked for, since that may settle how its values are read. */
  default void expect(ColumnHints expectation) {}

  /** Words for what its values prove about how they are written, for later runs to expect. */
  default Set<String> proofs() {
    return Set.of();
  }

  /** Whether it says which file a row came in, and so nothing about the row itself. */
  default boolean namesItsFile() {
    return false;
  }

  /** The type that holds every value unchanged. Empty if there is no value and no declared type. */
  Optional<ColumnType> type();

  /** The type that the source itself declares, in its own words, for {@code plan}. */
  default Optional<String> declaredType() {
    return Optional.empty();
  }

  /** The first value that {@code type} cannot hold, or would change. Cheap when there is none. */
  Optional<Misfit> misfit(ColumnType type);

  /** The positions, among the surveyed files, of those that have rows but lack this column. */
  Set<Integer> absentFrom();
}
