package dev.loadlock.core.checkpoint;

import java.time.LocalDate;

/** The first day that a periodic transformation has not loaded since it ended. */
public record OpenDay(String system, String load, LocalDate date) {}
