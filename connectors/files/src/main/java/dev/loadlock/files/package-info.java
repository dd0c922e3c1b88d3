/** Files as a source: CSV, TSV, JSON, JSON Lines, Parquet and xlsx. */
@NullMarked
package dev.loadlock.files;

import org.jspecify.annotations.NullMarked;
