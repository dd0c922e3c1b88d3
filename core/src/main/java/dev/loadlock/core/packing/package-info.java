/** Values as one text, in the forms that ledgers and the run log store. */
@NullMarked
package dev.loadlock.core.packing;

import org.jspecify.annotations.NullMarked;
