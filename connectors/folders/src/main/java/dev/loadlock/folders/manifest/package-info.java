/** The one document that says what a table's folder holds, and so is its commit point. */
@NullMarked
package dev.loadlock.folders.manifest;

import org.jspecify.annotations.NullMarked;
