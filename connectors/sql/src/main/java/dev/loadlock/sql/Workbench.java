package dev.loadlock.sql;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import java.util.List;

/** What the statements that engines share need from the engine itself. */
public interface Workbench {
  SqlSession session();

  /** A table's columns. Empty if there is no such table. */
  List<Column> columnsOf(TableName table);

  /**
   * Puts a query's rows in a table that lasts no longer than its claim, and returns its quoted
   * name.
   */
  String scratch(String query);

  /** A stored value in another type. */
  String converted(String value, ColumnType from, ColumnType to);
}
