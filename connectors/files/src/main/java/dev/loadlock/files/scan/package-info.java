/** Formats without a schema: every value is profiled, then read in place or through a spool. */
@NullMarked
package dev.loadlock.files.scan;

import org.jspecify.annotations.NullMarked;
