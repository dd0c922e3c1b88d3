package dev.loadlock.files.grid;

/** Whether a row's length means anything. */
public enum Edge {
  /** Each row states all its fields, so one of another width is broken. */
  STRICT,
  /** A row ends with its last value. */
  OPEN
}
