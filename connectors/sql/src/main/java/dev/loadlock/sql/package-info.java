/** Quoting, binding and the statements that SQL targets share. */
@NullMarked
package dev.loadlock.sql;

import org.jspecify.annotations.NullMarked;
