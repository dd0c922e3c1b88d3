/** Checks: rules about the staged rows, which no run can skip. */
@NullMarked
package dev.loadlock.core.check;

import org.jspecify.annotations.NullMarked;
