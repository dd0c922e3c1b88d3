/** Schedules, and the record of which of their slots have run. */
@NullMarked
package dev.loadlock.control.workflows;

import org.jspecify.annotations.NullMarked;
