/** What Loadlock remembers of an Iceberg table, and how it is stored. */
@NullMarked
package dev.loadlock.spark.ledger;

import org.jspecify.annotations.NullMarked;
