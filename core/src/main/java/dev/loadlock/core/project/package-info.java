/** The project file, read into loads. */
@NullMarked
package dev.loadlock.core.project;

import org.jspecify.annotations.NullMarked;
