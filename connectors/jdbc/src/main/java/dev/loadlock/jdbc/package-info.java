/** MySQL, MariaDB, SQLite and any JDBC driver as sources: their settings, sessions and types. */
@NullMarked
package dev.loadlock.jdbc;

import org.jspecify.annotations.NullMarked;
