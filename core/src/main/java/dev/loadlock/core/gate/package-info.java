/** Checks and guards, as pure functions from counts to findings, and the gate that applies them. */
@NullMarked
package dev.loadlock.core.gate;

import org.jspecify.annotations.NullMarked;
