package dev.loadlock.control.runs;

import java.time.Instant;

/**
 * Who started an attempt, when, and against what.
 *
 * @param id by which the target's commit records name it
 * @param target that target's description
 */
public record AttemptStart(String id, String target, String table, String actor, Instant at) {}
