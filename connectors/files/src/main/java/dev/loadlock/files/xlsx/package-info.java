/** Reads one sheet of a workbook, as a stream. */
@NullMarked
package dev.loadlock.files.xlsx;

import org.jspecify.annotations.NullMarked;
