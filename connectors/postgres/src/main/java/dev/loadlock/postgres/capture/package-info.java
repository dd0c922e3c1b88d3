/** PostgreSQL's logical replication as a source: slots, publications and pgoutput's messages. */
@NullMarked
package dev.loadlock.postgres.capture;

import org.jspecify.annotations.NullMarked;
