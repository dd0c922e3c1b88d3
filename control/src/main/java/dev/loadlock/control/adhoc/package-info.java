/** Loads that no project file holds: those of {@code copy}, and tables that Java code declares. */
@NullMarked
package dev.loadlock.control.adhoc;

import org.jspecify.annotations.NullMarked;
