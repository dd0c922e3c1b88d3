package dev.loadlock.control.users;

import java.time.Instant;

/**
 * One change to a user, their grants or their tokens. It is never edited, and outlives the user.
 */
public record UserEvent(Instant at, String actor, String user, String summary) {}
