/** Reads delimited text: finds its dialect, and checks every row. */
@NullMarked
package dev.loadlock.files.csv;

import org.jspecify.annotations.NullMarked;
