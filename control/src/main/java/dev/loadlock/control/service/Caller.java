package dev.loadlock.control.service;

import dev.loadlock.core.project.Connectors;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.settings.Section;
import dev.loadlock.sql.SqlServer;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Who is asking, and the world that they ask in.
 *
 * @param stateServers reads the connection that {@code [state]} names
 * @param ids makes ids that are unique everywhere
 * @param cancellation stops whatever this caller has started
 */
public record Caller(
    String actor,
    Connectors connectors,
    Function<Section, Optional<? extends SqlServer>> stateServers,
    Map<String, String> environment,
    Clock clock,
    Supplier<String> ids,
    Cancellation cancellation) {
  public Caller withEnvironment(Map<String, String> variables) {
    return new Caller(actor, connectors, stateServers, variables, clock, ids, cancellation);
  }

  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }
}
