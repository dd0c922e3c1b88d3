package dev.loadlock.core.warehouse;

import java.time.LocalDate;

/** One execution of a transformation's query: what its placeholders stand for. */
public record WindowSlice(Window window, LocalDate runDate) {}
