/** Stages, publishes, holds and undoes the rows of Iceberg tables. */
@NullMarked
package dev.loadlock.spark.writer;

import org.jspecify.annotations.NullMarked;
