/** Finds the files that a path, a folder or a glob names. */
@NullMarked
package dev.loadlock.files.listing;

import org.jspecify.annotations.NullMarked;
