/** Iceberg tables on a Spark cluster as a target. */
@NullMarked
package dev.loadlock.spark;

import org.jspecify.annotations.NullMarked;
