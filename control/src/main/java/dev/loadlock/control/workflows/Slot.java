package dev.loadlock.control.workflows;

import java.time.Instant;
import java.time.LocalDate;

/**
 * One time on a schedule.
 *
 * @param date the date of its runs, which is the one on the schedule's own calendar
 */
public record Slot(Instant at, LocalDate date) {
  /** A clock change at midnight can put the slots of two dates at one instant. */
  boolean isAfter(Slot other) {
    return at.isAfter(other.at) || (at.equals(other.at) && date.isAfter(other.date));
  }
}
