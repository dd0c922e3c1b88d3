package dev.loadlock.folders.manifest;

import dev.loadlock.core.review.HeldRun;

/**
 * Held rows.
 *
 * @param suspects those that wait for quarantine
 */
public record HeldFiles(HeldRun held, FileSet rows, FileSet suspects) {}
