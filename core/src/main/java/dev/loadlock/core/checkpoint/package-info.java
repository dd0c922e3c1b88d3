/** Where a load's next run goes on from. */
@NullMarked
package dev.loadlock.core.checkpoint;

import org.jspecify.annotations.NullMarked;
