package dev.loadlock.core.measure;

/** The lowest and highest value of a column, as text. */
public record Bounds(String lowest, String highest) {}
