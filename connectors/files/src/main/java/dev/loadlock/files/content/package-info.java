/** Turns a file's bytes into checked, uncompressed UTF-8, and tells formats by their content. */
@NullMarked
package dev.loadlock.files.content;

import org.jspecify.annotations.NullMarked;
