package dev.loadlock.core.checkpoint;

import java.util.List;
import java.util.Optional;

/**
 * The settings that keep some of a source out of its table.
 *
 * @param where a digest, since the condition may hold a secret
 * @param excluded in lower case
 */
public record ReadFilter(
    Optional<String> where,
    List<String> excluded,
    boolean ignoresNewColumns,
    Optional<String> cursorStart,
    boolean ignoresNullCursors) {}
