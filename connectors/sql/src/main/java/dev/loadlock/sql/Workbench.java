package dev.loadlock.sql;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the statements that engines share need from the engine itself. */
public interface Workbench {
  SqlSession session();

  Workbench showingValues(boolean show);

  /** Creates a table of a query's rows that outlasts its claim. */
  void keep(TableName table, String query);

  /** Called for a table beside a loaded one that has just been created, before it is written. */
  default void created(TableName table) {}

  /** Returns a table's columns. Empty if there is no such table. */
  List<Column> columnsOf(TableName table);

  /**
   * Puts a query's rows in a table that lasts no longer than its claim, and returns its quoted
   * name.
   */
  String scratch(String query);

  /**
   * Returns rows of many texts.
   *
   * @param cells expressions that each yield text or NULL
   * @param rest of the query, from its FROM clause on
   */
  default List<List<@Nullable String>> texts(List<String> cells, String rest) {
    return session().texts("select " + String.join(", ", cells) + " " + rest);
  }

  /** Deletes from a stage or a scratch table, and returns how many rows. */
  default long delete(String table, String alias, String condition) {
    return session().execute("delete from %s as %s where %s".formatted(table, alias, condition));
  }

  /** Returns whether it is known that no trigger or foreign key adds to what a delete does. */
  default boolean deletesNothingElse() {
    return false;
  }

  /** Returns a stored value in another type. */
  String converted(String value, ColumnType from, ColumnType to);

  /** Returns the statement that gives a column its type, in place of {@code from}. */
  default String retyping(TableName table, Column column, ColumnType from) {
    String name = Quote.identifier(column.name());
    Dialect dialect = session().dialect();
    return "alter table %s alter %s type %s using %s"
        .formatted(
            dialect.table(table),
            name,
            dialect.type(column.type()),
            converted(name, from, column.type()));
  }

  /** Changes a column's type at once, in the caller's transaction. */
  default void retype(TableName table, Column column, ColumnType from) {
    session().execute(retyping(table, column, from));
  }

  /** Returns the statement that adds a column. */
  default String adding(TableName table, Column column) {
    Dialect dialect = session().dialect();
    return "alter table %s add column %s %s"
        .formatted(
            dialect.table(table), Quote.identifier(column.name()), dialect.type(column.type()));
  }
}
