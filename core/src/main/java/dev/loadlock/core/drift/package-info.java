/** What a load learns of its rows, and how a delivery is set against that. */
@NullMarked
package dev.loadlock.core.drift;

import org.jspecify.annotations.NullMarked;
