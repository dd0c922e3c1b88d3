/** Tables whose rows come from Java code. */
@NullMarked
package dev.loadlock.code;

import org.jspecify.annotations.NullMarked;
