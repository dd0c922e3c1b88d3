/** What earlier commits tell the guards of later runs. */
@NullMarked
package dev.loadlock.core.history;

import org.jspecify.annotations.NullMarked;
