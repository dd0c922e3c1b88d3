/** Typed values from code, kept on disk until their columns' types are known. */
@NullMarked
package dev.loadlock.code.rows;

import org.jspecify.annotations.NullMarked;
