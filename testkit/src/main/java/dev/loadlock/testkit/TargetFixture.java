package dev.loadlock.testkit;

import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.TargetKind;
import java.util.List;
import java.util.function.Function;

/** A fresh, empty place for one test's tables. */
public interface TargetFixture {
  /** The target's kind, with its connections wrapped in these faults. */
  TargetKind kind(Faults faults);

  /** The lines under {@code [connections.NAME]}. */
  String connectionSettings();

  /** Runs statements as another user of the database would. */
  void execute(String sql);

  /** Drops a table as another user would. */
  default void dropTable(TableName table) {
    execute("drop table " + table);
  }

  /**
   * The copies that are kept for review or undo, each ready to follow FROM.
   *
   * @param query answers a query on the target
   */
  default List<String> keptTables(Function<String, List<String>> query) {
    return query.apply(
        "select table_schema || '.' || table_name from information_schema.tables where starts_with(table_name, '_loadlock_kept_')");
  }

  /** Spares a long test the time of opening the place for each call, until the answer is run. */
  default Runnable keepOpen() {
    return () -> {};
  }

  /** Frees the place, where its folder's end does not. */
  default void drop() {}
}
