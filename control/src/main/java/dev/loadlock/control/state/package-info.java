/**
 * The state folder: the database behind the run log and guard history, and runs' working folders.
 */
@NullMarked
package dev.loadlock.control.state;

import org.jspecify.annotations.NullMarked;
