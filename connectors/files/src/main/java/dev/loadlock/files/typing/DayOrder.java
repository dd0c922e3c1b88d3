package dev.loadlock.files.typing;

/** How to read {@code 03/04/2024}. */
enum DayOrder {
  DAY_FIRST,
  MONTH_FIRST
}
