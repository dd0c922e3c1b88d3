/**
 * A files source as a cluster reads it. Spark's own CSV and JSON readers shift, round and drop
 * values, so the executors run Loadlock's; Parquet is left to Spark's reader, which is exact.
 */
@NullMarked
package dev.loadlock.spark.source.files;

import org.jspecify.annotations.NullMarked;
