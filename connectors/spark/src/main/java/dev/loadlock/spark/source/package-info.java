/** Sources as the cluster reads them. */
@NullMarked
package dev.loadlock.spark.source;

import org.jspecify.annotations.NullMarked;
