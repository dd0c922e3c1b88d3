package dev.loadlock.control.runs;

import dev.loadlock.control.users.Subject;
import java.time.Instant;
import java.util.Optional;

/**
 * How a load's attempts have ended, test runs aside.
 *
 * @param load its name, in small letters
 * @param blocked those that a check or a guard stopped
 * @param failed those that failed otherwise
 */
public record LoadTotals(
    String load,
    Subject subject,
    long succeeded,
    long blocked,
    long failed,
    Optional<Instant> lastSuccess) {}
