/** PostgreSQL as a target: its locks, stages, routes and types. */
@NullMarked
package dev.loadlock.postgres.writer;

import org.jspecify.annotations.NullMarked;
