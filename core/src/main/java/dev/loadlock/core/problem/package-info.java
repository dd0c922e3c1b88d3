/** What went wrong, as values that each interface words for its own reader. */
@NullMarked
package dev.loadlock.core.problem;

import org.jspecify.annotations.NullMarked;
