/** Shows the launcher's build which classes of Spark's client to archive. */
@NullMarked
package dev.loadlock.spark.rehearsal;

import org.jspecify.annotations.NullMarked;
