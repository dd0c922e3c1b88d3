package dev.loadlock.folders.manifest;

import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.target.TableState;
import java.util.Map;
import java.util.Optional;

/** All that a run changes and undo puts back. */
public record Contents(
    FileSet rows, FileSet quarantine, Map<String, ColumnOrigin> origins, Checkpoint checkpoint) {
  public static final Contents NONE =
      new Contents(
          FileSet.NONE, FileSet.NONE, Map.of(), new Checkpoint(Optional.empty(), Map.of()));

  public Contents with(FileSet otherRows, FileSet otherQuarantine) {
    return new Contents(otherRows, otherQuarantine, origins, checkpoint);
  }

  public TableState state(long generation) {
    return rows.exists()
        ? new TableState(
            generation, rows.columns(), origins, checkpoint.cursor(), checkpoint.files())
        : TableState.absent(generation);
  }
}
