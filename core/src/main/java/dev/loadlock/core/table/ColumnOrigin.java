package dev.loadlock.core.table;

/**
 * Where a table's column comes from.
 *
 * @param typed false until it has held a value, so that the first one can still decide its type
 * @param addedLater whether the table had rows before it had this column
 */
public record ColumnOrigin(Heading heading, boolean typed, boolean addedLater) {}
