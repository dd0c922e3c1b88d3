package dev.loadlock.control.service;

import dev.loadlock.core.project.Connectors;
import dev.loadlock.core.run.Cancellation;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Who is asking, and the world that they ask in.
 *
 * @param ids makes ids that are unique everywhere
 * @param cancellation stops whatever this caller has started
 */
public record Caller(
    String actor,
    Connectors connectors,
    Map<String, String> environment,
    Clock clock,
    Supplier<String> ids,
    Cancellation cancellation) {
  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }
}
