/** The run log. */
@NullMarked
package dev.loadlock.control.runs;

import org.jspecify.annotations.NullMarked;
