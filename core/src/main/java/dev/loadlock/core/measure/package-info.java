/** The counts that rules ask a target for, and its answers. */
@NullMarked
package dev.loadlock.core.measure;

import org.jspecify.annotations.NullMarked;
