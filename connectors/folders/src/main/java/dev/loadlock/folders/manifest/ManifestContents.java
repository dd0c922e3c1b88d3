package dev.loadlock.folders.manifest;

import dev.loadlock.core.checkpoint.Checkpoint;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.table.ColumnOrigin;
import java.util.Map;

/** All that a run changes and undo puts back. */
public record ManifestContents(
    FileSet rows, FileSet quarantine, Map<String, ColumnOrigin> origins, Checkpoint checkpoint) {
  public static final ManifestContents NONE =
      new ManifestContents(FileSet.NONE, FileSet.NONE, Map.of(), Checkpoint.NONE);

  public ManifestContents with(FileSet otherRows, FileSet otherQuarantine) {
    return new ManifestContents(otherRows, otherQuarantine, origins, checkpoint);
  }

  public ManifestContents with(Checkpoint other) {
    return new ManifestContents(rows, quarantine, origins, other);
  }

  public TableState state(long generation) {
    return rows.exists()
        ? new TableState(generation, rows.columns(), origins, checkpoint)
        : TableState.absent(generation);
  }
}
