/** The gate, which applies checks, guards and drift, and alone can clear a commit. */
@NullMarked
package dev.loadlock.core.gate;

import org.jspecify.annotations.NullMarked;
