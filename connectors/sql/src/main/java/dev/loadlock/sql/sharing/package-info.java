/** What a database source tells a cluster, so that the cluster can fetch the rows through JDBC. */
@NullMarked
package dev.loadlock.sql.sharing;

import org.jspecify.annotations.NullMarked;
