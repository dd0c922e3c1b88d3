/**
 * What PostgreSQL as a source and as a target share: connections, and the forms of their extracts.
 */
@NullMarked
package dev.loadlock.postgres;

import org.jspecify.annotations.NullMarked;
