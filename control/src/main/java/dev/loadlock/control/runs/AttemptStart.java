package dev.loadlock.control.runs;

import dev.loadlock.control.users.Subject;
import java.time.Instant;

/**
 * Who started an attempt, when, and against what.
 *
 * @param id by which the target's commit records name it
 * @param target that target's description
 * @param subject what a grant must be on for anything to do with it
 */
public record AttemptStart(
    String id, String target, String table, Subject subject, String actor, Instant at) {}
