package dev.loadlock.core.review;

import dev.loadlock.core.target.CommitRecord;
import java.util.List;
import java.util.Map;

/**
 * What a purge did.
 *
 * @param before the table's rows
 * @param fromCopies how many rows it erased from each kind of copy
 */
public record Purged(
    CommitRecord commit,
    long before,
    long fromTable,
    Map<String, Long> fromCopies,
    List<String> warnings) {}
