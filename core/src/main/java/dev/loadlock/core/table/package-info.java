/** Tables, columns and types, in words that every source and target shares. */
@NullMarked
package dev.loadlock.core.table;

import org.jspecify.annotations.NullMarked;
