/** Finds the table in a CSV file or a sheet: its title rows, header, body and footer. */
@NullMarked
package dev.loadlock.files.grid;

import org.jspecify.annotations.NullMarked;
