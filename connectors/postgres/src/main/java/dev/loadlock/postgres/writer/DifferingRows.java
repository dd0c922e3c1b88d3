package dev.loadlock.postgres.writer;

import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.RowWriter;
import dev.loadlock.sql.SqlSession;
import dev.loadlock.sql.UndoRecorder;
import java.util.List;
import java.util.Optional;

/**
 * What a replace must write, when the table's other rows are already as they are staged. A changed
 * row is deleted and inserted, as it would be with all the others, so rows may trade unique values.
 *
 * @param table its quoted name; so is {@code stage}
 * @param key tells the staged rows apart
 */
record DifferingRows(
    SqlSession session, String table, String stage, List<String> key, Rows removed, Rows added) {
  /** {@code condition} is true of these rows until the table's lock is released. */
  record Rows(long count, String condition) {}

  /** {@code columns} are all of the table's. */
  void write(List<String> columns, RowWriter writer, UndoRecorder undo) {
    String all = Conditions.list(columns);
    Optional<String> copy =
        undo.copyDifference(key, select(all, table, removed), select(all, stage, added));
    writer.verify(
        "removed",
        session.execute("delete from " + table + " where " + removed.condition()),
        removed.count());
    String loaded = Conditions.list(writer.loaded());
    // In undo's copy the rows lie together, while each may have a page of the stage to itself.
    String rows =
        copy.map(name -> "select " + loaded + " from " + name)
            .orElseGet(() -> select(loaded, stage, added));
    writer.verify(
        "written",
        session.execute(session.dialect().insertInto(table, loaded) + " " + rows),
        added.count());
  }

  private static String select(String columns, String from, Rows rows) {
    return "select %s from %s where %s".formatted(columns, from, rows.condition());
  }
}
