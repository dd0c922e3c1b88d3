package dev.loadlock.core.table;

/** A column of a table or a stage. */
public record Column(String name, ColumnType type) {}
