package dev.loadlock.files.scan;

/**
 * A part of a file, scanned as if it were all of it. A cut inside a value leaves the span before it
 * unfinished, so if all spans of a file pass, all cuts were between rows.
 *
 * @param lines how many line ends it has
 */
public record ScannedSpan(ScannedFile table, long lines) {}
