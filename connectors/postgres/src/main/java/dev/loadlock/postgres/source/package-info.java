/**
 * PostgreSQL as a source: what a table holds in one snapshot, and the routes by which its rows
 * leave.
 */
@NullMarked
package dev.loadlock.postgres.source;

import org.jspecify.annotations.NullMarked;
