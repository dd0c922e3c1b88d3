package dev.loadlock.files.reading;

import dev.loadlock.core.table.ColumnType;

/** One of the survey's columns, by index, and the type in which it is wanted. */
public record Output(int column, ColumnType type) {}
