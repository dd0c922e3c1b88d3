package dev.loadlock.folders.manifest;

import dev.loadlock.core.review.Held;

/**
 * Held rows.
 *
 * @param suspects those that wait for quarantine
 */
public record HeldFiles(Held held, FileSet rows, FileSet suspects) {}
