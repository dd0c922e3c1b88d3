package dev.loadlock.core.project;

/** The values of {@code write_strategy}. */
public enum Strategy {
  REPLACE,
  APPEND,
  MERGE,
  DELETE_INSERT
}
