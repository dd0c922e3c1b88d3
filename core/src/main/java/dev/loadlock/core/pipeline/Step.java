package dev.loadlock.core.pipeline;

/** One line of a run's record. */
public record Step(String name, String message) {}
