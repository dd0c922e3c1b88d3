package dev.loadlock.spark.iceberg;

import dev.loadlock.core.checkpoint.StoredCursor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the last snapshot of each of Loadlock's commits says in its summary.
 *
 * @param version the id under which the ledger has the rest
 * @param base the snapshot that main had before. A parent does not tell, after an undo or a rewrite
 * @param follows versions and snapshots since which no other writer had changed a row. A purge
 *     lists them, because it expires the snapshots that would tell
 */
public record CommitSummary(
    String version, String base, Optional<StoredCursor> cursor, List<String> follows) {
  static final String FOLLOWS = "loadlock.follows";
  static final String VERSION = "loadlock.version";
  static final String BASE = "loadlock.base";
  static final String CURSOR_COLUMN = "loadlock.cursor-column";
  static final String CURSOR = "loadlock.cursor";
  private static final String PROPERTY = "spark.sql.iceberg.snapshot-property.";

  /** The session settings under which a write leaves it, and names its run. */
  public Map<String, String> settings(String attemptId, OptionalLong runId) {
    Map<String, String> settings = new HashMap<>();
    settings.put(PROPERTY + VERSION, version);
    settings.put(PROPERTY + BASE, base);
    settings.put(PROPERTY + "loadlock.attempt-id", attemptId);
    if (!follows.isEmpty()) {
      settings.put(PROPERTY + FOLLOWS, String.join(",", follows));
    }
    runId.ifPresent(id -> settings.put(PROPERTY + "loadlock.run-id", String.valueOf(id)));
    cursor.ifPresent(
        at -> {
          settings.put(PROPERTY + CURSOR_COLUMN, at.column());
          settings.put(PROPERTY + CURSOR, at.value());
        });
    return settings;
  }
}
