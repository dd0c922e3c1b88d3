package dev.loadlock.core.checkpoint;

import dev.loadlock.core.table.Column;
import java.util.List;
import java.util.Optional;

/**
 * What a commit left in its table, so that the next run can tell whether someone has emptied it or
 * put an older copy in its place.
 */
public record TableSignature(long rows, Optional<Sample> sample) {
  public static final int SAMPLE_ROWS = 16;

  /**
   * A few of the newest rows. An older copy of the table has none of them.
   *
   * @param columns those that the hashes cover
   * @param probe the engine's hash of a constant, which changes if an upgrade changes its hashes
   * @param spans of the columns that tell a row's age, the most telling first
   */
  public record Sample(List<Column> columns, List<String> hashes, String probe, List<Span> spans) {}

  /** The lowest and highest value of a column among a sample's rows. */
  public record Span(Column column, String lowest, String highest) {}

  /**
   * How to take a sample.
   *
   * @param identity the columns that only a load changes in a row
   * @param compared those that tell a new row from the one that it replaces, unless a trigger may
   *     change them
   * @param ages those that tell a row's age
   */
  public record Request(List<String> identity, List<String> compared, List<String> ages) {}

  /** One without a sample. */
  public static TableSignature counting(long rows) {
    return new TableSignature(rows, Optional.empty());
  }
}
