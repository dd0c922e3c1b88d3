package dev.loadlock.folders.manifest;

import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.target.TableState;
import java.util.Map;

/** All that a run changes and undo puts back. */
public record Contents(
    FileSet rows, FileSet quarantine, Map<String, ColumnOrigin> origins, Checkpoint checkpoint) {
  public static final Contents NONE =
      new Contents(FileSet.NONE, FileSet.NONE, Map.of(), Checkpoint.NONE);

  public Contents with(FileSet otherRows, FileSet otherQuarantine) {
    return new Contents(otherRows, otherQuarantine, origins, checkpoint);
  }

  public Contents with(Checkpoint other) {
    return new Contents(rows, quarantine, origins, other);
  }

  public TableState state(long generation) {
    return rows.exists()
        ? new TableState(generation, rows.columns(), origins, checkpoint)
        : TableState.absent(generation);
  }
}
