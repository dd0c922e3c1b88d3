/** What Loadlock does to one Iceberg table, in Spark SQL. */
@NullMarked
package dev.loadlock.spark.iceberg;

import org.jspecify.annotations.NullMarked;
