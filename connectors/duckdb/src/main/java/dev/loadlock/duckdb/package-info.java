/** The embedded engine, and DuckDB as a target. */
@NullMarked
package dev.loadlock.duckdb;

import org.jspecify.annotations.NullMarked;
