/** What publishing does to a table's stored rows. */
@NullMarked
package dev.loadlock.core.write;

import org.jspecify.annotations.NullMarked;
