/** Dimensions, facts, and the transformations that feed them. */
@NullMarked
package dev.loadlock.core.warehouse;

import org.jspecify.annotations.NullMarked;
