/** Wording that messages share. */
@NullMarked
package dev.loadlock.core.text;

import org.jspecify.annotations.NullMarked;
