/** Where folders are kept: how each place locks a table, stores files and commits a manifest. */
@NullMarked
package dev.loadlock.folders.store;

import org.jspecify.annotations.NullMarked;
