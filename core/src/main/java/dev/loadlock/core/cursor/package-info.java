/** Cursor values and ranges. */
@NullMarked
package dev.loadlock.core.cursor;

import org.jspecify.annotations.NullMarked;
