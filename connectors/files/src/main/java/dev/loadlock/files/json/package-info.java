/** Reads JSON and JSON Lines, one record at a time. */
@NullMarked
package dev.loadlock.files.json;

import org.jspecify.annotations.NullMarked;
