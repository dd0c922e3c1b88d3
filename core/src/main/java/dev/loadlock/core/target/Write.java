package dev.loadlock.core.target;

import dev.loadlock.core.cursor.CursorRange;
import java.util.List;

/** What publishing does to the stored rows. NULL parts of a key match each other. */
public sealed interface Write {
  /** Deletes every stored row, and inserts the staged ones. */
  record ReplaceTable() implements Write {}

  /** Deletes the stored rows in a range, and inserts the staged ones. */
  record ReplaceRange(CursorRange range) implements Write {}

  /** Deletes the stored rows that share a key with a staged row, and inserts the staged ones. */
  record ReplaceKeys(List<String> key) implements Write {}

  /** Updates the loaded columns of stored rows that share a key, and inserts the rest. */
  record Upsert(List<String> key) implements Write {}

  /** Inserts the staged rows. */
  record Insert() implements Write {}

  /** Whether the stored rows in its scope are deleted. The others' scope is the whole table. */
  default boolean deletes() {
    return !(this instanceof Upsert || this instanceof Insert);
  }

  /** Whether a stored row is lost just because the source did not return it. Guards watch these. */
  default boolean deletesWhatIsMissing() {
    return this instanceof ReplaceTable || this instanceof ReplaceRange;
  }
}
