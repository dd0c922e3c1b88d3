/** Reports of failed runs, and the channels that carry them. */
@NullMarked
package dev.loadlock.control.notify;

import org.jspecify.annotations.NullMarked;
