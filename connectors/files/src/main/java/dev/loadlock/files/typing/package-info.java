/** Finds the type that holds every value of a column, and converts values without changing them. */
@NullMarked
package dev.loadlock.files.typing;

import org.jspecify.annotations.NullMarked;
