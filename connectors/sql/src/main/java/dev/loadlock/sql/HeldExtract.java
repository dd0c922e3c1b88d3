package dev.loadlock.sql;

import dev.loadlock.core.source.Extract;

/** Held rows. The query yields the stage's columns, already in their types. */
public record HeldExtract(String query) implements Extract {}
