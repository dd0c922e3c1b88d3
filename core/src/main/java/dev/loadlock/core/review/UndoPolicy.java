package dev.loadlock.core.review;

import java.time.Instant;

/**
 * What a commit keeps so that its run can be undone.
 *
 * @param runs how many runs, this one included, stay undoable; 0 keeps nothing
 */
public record UndoPolicy(long runId, int runs, Instant until) {}
