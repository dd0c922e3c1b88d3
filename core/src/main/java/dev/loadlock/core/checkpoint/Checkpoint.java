package dev.loadlock.core.checkpoint;

import dev.loadlock.core.drift.DriftMemory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the next run starts, and what that depends on. It commits with the rows.
 *
 * @param files all the files that count as loaded, by name
 * @param openRanges where rows before the cursor may still arrive
 * @param retainedFrom the table's lowest cursor value, once someone has deleted older rows
 * @param basis empty until an incremental run has stored it
 * @param tableSignature empty for a load that would not miss the table's rows
 */
public record Checkpoint(
    Optional<StoredCursor> cursor,
    Map<String, LoadedFile> files,
    List<OpenRange> openRanges,
    Optional<StoredCursor> retainedFrom,
    Optional<LoadSignature> basis,
    Optional<TableSignature> tableSignature,
    List<OpenDay> openDays,
    DriftMemory drift) {
  public static final Checkpoint NONE = of(Optional.empty(), Map.of());

  /** One that knows only the cursor and the files. */
  public static Checkpoint of(Optional<StoredCursor> cursor, Map<String, LoadedFile> files) {
    return new Checkpoint(
        cursor,
        files,
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        DriftMemory.NONE);
  }

  /** Whether a run that goes on from here would pass over some of its source. */
  public boolean remembersRows() {
    return cursor.isPresent() || !files.isEmpty();
  }

  public Checkpoint withCursor(Optional<StoredCursor> other) {
    return new Checkpoint(
        other, files, openRanges, retainedFrom, basis, tableSignature, openDays, drift);
  }

  public Checkpoint withFiles(Map<String, LoadedFile> others) {
    return new Checkpoint(
        cursor, others, openRanges, retainedFrom, basis, tableSignature, openDays, drift);
  }

  public Checkpoint withRetainedFrom(Optional<StoredCursor> lowest) {
    return new Checkpoint(
        cursor, files, openRanges, lowest, basis, tableSignature, openDays, drift);
  }

  public Checkpoint withLandmark(Optional<TableSignature> other) {
    return new Checkpoint(cursor, files, openRanges, retainedFrom, basis, other, openDays, drift);
  }

  public Checkpoint withDrift(DriftMemory other) {
    return new Checkpoint(
        cursor, files, openRanges, retainedFrom, basis, tableSignature, openDays, other);
  }

  /**
   * Returns the checkpoint after a purge that left so many rows. It may have erased the signature's
   * rows.
   */
  public Checkpoint afterPurge(long rowsLeft) {
    return withLandmark(tableSignature.map(any -> TableSignature.counting(rowsLeft)))
        .withDrift(drift.afterPurge());
  }

  /** This one for a source system, and {@code current} for the others that share its table. */
  public Checkpoint beside(Checkpoint current, String system) {
    List<OpenDay> days =
        Stream.concat(
                openDays.stream().filter(day -> day.system().equals(system)),
                current.openDays.stream().filter(day -> !day.system().equals(system)))
            .toList();
    return new Checkpoint(
        cursor,
        files,
        openRanges,
        retainedFrom,
        basis,
        tableSignature,
        days,
        drift.beside(current.drift, system));
  }

  /** This one, as an undo of a source system's run puts it in place of {@code current}. */
  public Checkpoint restoredOver(Checkpoint current, String system) {
    // A purge since then may have erased the signature's rows.
    boolean mayBePurged =
        current.tableSignature.filter(mark -> mark.sample().isEmpty()).isPresent();
    // A slot has let go of the changes before the current position.
    boolean isPosition = current.cursor.filter(StoredCursor::isPosition).isPresent();
    return beside(current, system)
        .withLandmark(tableSignature.filter(any -> !mayBePurged))
        .withCursor(isPosition ? current.cursor : cursor);
  }
}
