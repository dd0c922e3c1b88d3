/** The guards, each of which declares what it needs and judges it. */
@NullMarked
package dev.loadlock.core.guard;

import org.jspecify.annotations.NullMarked;
