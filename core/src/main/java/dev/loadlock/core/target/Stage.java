package dev.loadlock.core.target;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.Measures;
import dev.loadlock.core.gate.Tally;
import dev.loadlock.core.review.Held;
import dev.loadlock.core.review.UndoPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Rows in the target's types that no reader sees yet. Closing it drops them. */
public interface Stage extends AutoCloseable {
  /** The lowest and highest value of a column, as text. */
  record Bounds(String lowest, String highest) {}

  /** How many rows it holds. */
  long size();

  /**
   * The rows that lie outside the range of their query's position, with their values as examples.
   */
  Tally outside(List<CursorRange> ranges);

  /** The rows with a NULL in a key, with their first columns as examples. */
  Tally keyless(List<String> key);

  /** Empty if no row of the slice has a value. */
  Optional<Bounds> bounds(String column, Slice slice);

  /** The same, of the stored rows in a range. */
  Optional<Bounds> storedBounds(CursorRange range);

  /** Counts the rows of a slice whose key the table does not have. */
  long countUnstored(Slice slice, List<String> key);

  /**
   * Drops the rows whose key is stored with a higher value in {@code column}, and returns how many.
   */
  long dropOutdated(List<String> key, String column);

  /** Drops the rows outside a slice, and returns how many. */
  long keepOnly(Slice slice);

  /**
   * Drops rows that the table already has, one from each file for each stored copy, and returns how
   * many.
   *
   * @param identity the columns, {@code cursorColumn} among them, on which rows must agree
   */
  long dropStored(String cursorColumn, List<String> identity);

  /**
   * Of the rows with one key, keeps those with the highest {@code newestBy}, and of them those of
   * the last file. Returns how many it dropped.
   *
   * @param absentFrom for a column, the files that lack it; their rows get the key's newest value
   *     from another file, else the stored one
   */
  long keepNewest(
      List<String> key, Optional<String> newestBy, Map<String, Set<Integer>> absentFrom);

  /**
   * Counts a slice, the stored rows that {@code write} concerns, and the measures, in few scans.
   */
  Measures measure(Slice slice, Write write, Set<Measure> measures);

  /**
   * Up to {@code limit} rows of a slice that break these measures, as {@code Checks.broken} gives
   * them. None if values may not be shown.
   */
  Offenders offenders(Slice slice, Write write, Map<Measure, String> reasons, int limit);

  /** Finds the rows that break these measures, as {@code Checks.quarantined} gives them. */
  Suspects suspects(Map<Measure, String> reasons, Suspects.Repeats repeats);

  /**
   * Makes one commit of the rows, the columns, the checkpoint and the commit record, or of none of
   * them. It fails if the table's generation has moved, or if the rows written or removed are not
   * the rows that were judged. Views, indexes and constraints survive.
   *
   * @throws CommitUnknown if the commit may have happened; after any other exception it has not
   */
  void publish(Clearance clearance, UndoPolicy undo);

  /** Copies its rows, and those that wait for quarantine, to where they outlast the claim. */
  void hold(Held held);

  @Override
  void close();
}
