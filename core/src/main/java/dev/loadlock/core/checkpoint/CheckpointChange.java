package dev.loadlock.core.checkpoint;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How to take one commit's checkpoint back. It lists only the files that the commit touched, so
 * that a long history of appends stays small.
 *
 * @param before the earlier checkpoint, with only the files that the commit changed or forgot
 * @param newFiles the names of those that it added
 */
public record CheckpointChange(Checkpoint before, List<String> newFiles) {
  public static CheckpointChange between(Checkpoint before, Checkpoint after) {
    Map<String, LoadedFile> replaced = new HashMap<>(before.files());
    replaced.values().removeIf(file -> file.equals(after.files().get(file.name())));
    return new CheckpointChange(
        before.withFiles(replaced),
        after.files().keySet().stream().filter(name -> !before.files().containsKey(name)).toList());
  }

  /** The checkpoint before the commit that left {@code after}. */
  public Checkpoint reverse(Checkpoint after, String system) {
    Map<String, LoadedFile> files = new HashMap<>(after.files());
    newFiles.forEach(files::remove);
    files.putAll(before.files());
    return before.withFiles(files).restoredOver(after, system);
  }
}
