/** Sessions and SQL over Spark Connect. */
@NullMarked
package dev.loadlock.spark.connect;

import org.jspecify.annotations.NullMarked;
