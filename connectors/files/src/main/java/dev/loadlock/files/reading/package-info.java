/** What the readers of all formats share, and what each must offer to a survey. */
@NullMarked
package dev.loadlock.files.reading;

import org.jspecify.annotations.NullMarked;
