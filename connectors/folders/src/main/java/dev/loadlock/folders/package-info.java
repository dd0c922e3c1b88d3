/** Tables as folders of Parquet or CSV files, staged and measured in a scratch DuckDB. */
@NullMarked
package dev.loadlock.folders;

import org.jspecify.annotations.NullMarked;
