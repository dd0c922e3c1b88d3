/** PostgreSQL as a target: its locks, stages, routes and types. */
@NullMarked
package dev.loadlock.postgres.target;

import org.jspecify.annotations.NullMarked;
