/** Tables of PostgreSQL and MySQL, which the cluster fetches through JDBC. */
@NullMarked
package dev.loadlock.spark.source.tables;

import org.jspecify.annotations.NullMarked;
