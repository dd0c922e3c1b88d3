package dev.loadlock.core.target;

/** The highest value of {@code column} that has been loaded. */
public record StoredCursor(String column, String value) {}
