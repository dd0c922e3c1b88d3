package dev.loadlock.core.target;

import java.util.Map;
import java.util.Optional;

/**
 * Where the next run starts. It commits with the rows.
 *
 * @param files all the files that count as loaded, by name
 */
public record Checkpoint(Optional<StoredCursor> cursor, Map<String, LoadedFile> files) {}
