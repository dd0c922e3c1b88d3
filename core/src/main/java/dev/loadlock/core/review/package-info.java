/** What a target keeps for after a block or a mistake: held rows, and what undo needs. */
@NullMarked
package dev.loadlock.core.review;

import org.jspecify.annotations.NullMarked;
