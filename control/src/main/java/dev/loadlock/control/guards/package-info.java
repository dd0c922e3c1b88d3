/** The guard settings in force, and their history. */
@NullMarked
package dev.loadlock.control.guards;

import org.jspecify.annotations.NullMarked;
