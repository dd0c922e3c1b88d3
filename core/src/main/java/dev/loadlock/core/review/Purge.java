package dev.loadlock.core.review;

import dev.loadlock.core.measure.RowCondition;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What to erase.
 *
 * @param key the columns that identify a row in its other versions; empty for whole rows
 * @param beforeCommit hears of values of the erased rows, for copies outside the target
 */
public record Purge(
    RowCondition condition,
    List<String> key,
    String attemptId,
    Instant at,
    Consumer<Set<String>> beforeCommit) {}
