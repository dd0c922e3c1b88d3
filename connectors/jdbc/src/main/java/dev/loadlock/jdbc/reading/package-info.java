/** What every JDBC source shares: one snapshot, types from values, and rows in column batches. */
@NullMarked
package dev.loadlock.jdbc.reading;

import org.jspecify.annotations.NullMarked;
