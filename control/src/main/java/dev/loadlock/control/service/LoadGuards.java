package dev.loadlock.control.service;

import dev.loadlock.control.guards.GuardsInForce;
import java.util.Optional;

/** A load's guards; none if its strategy has none. */
public record LoadGuards(String load, String strategy, Optional<GuardsInForce> inForce) {}
