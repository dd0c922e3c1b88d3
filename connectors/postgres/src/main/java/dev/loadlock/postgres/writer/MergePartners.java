package dev.loadlock.postgres.writer;

import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.RowWriter;
import dev.loadlock.sql.SqlSession;
import java.util.List;

/**
 * A copy of the stored rows that have a staged key, so that a merge and its undo search the table
 * once. Use it with the table locked, since it knows rows by where they lie.
 *
 * @param table its quoted name; so is {@code rows}, the copy's
 */
record MergePartners(
    SqlSession session,
    Conditions conditions,
    List<String> key,
    String staged,
    String table,
    String rows) {
  private static final String PLACE = TableName.RESERVED_PREFIX + "_place";
  // A table with this many has no room for the place.
  private static final int MOST_COLUMNS = 1_600;

  /** Returns whether the stage is small enough, also beside the table, for a copy to pay. */
  static boolean pays(Measures judged, int columns) {
    return columns < MOST_COLUMNS
        && judged.staged() > 0
        && judged.staged() <= Math.min(judged.scope() / 2, RowMatching.MOST_PLACES_IN_MEMORY);
  }

  static MergePartners find(
      PostgresWorkbench bench,
      Conditions conditions,
      List<String> key,
      String staged,
      String table) {
    String rows =
        bench
            .tables()
            .create(
                StageTables.Place.ASIDE,
                "as select ctid as %s, %s from %s stored where %s"
                    .formatted(
                        PLACE,
                        Conditions.list(conditions.columns().stream().map(Column::name).toList()),
                        table,
                        conditions.hasKeyIn(staged, "stored", key)));
    bench.session().execute("analyze " + rows + " (" + Conditions.list(key) + ")");
    return new MergePartners(bench.session(), conditions, key, staged, table, rows);
  }

  void merge(Clearance clearance, RowWriter writer) {
    // Each partition has the same places, and would be searched for all of them.
    boolean isPartitioned =
        session.number(
                "select count(*) from pg_class where relkind = 'p' and oid = cast(? as regclass)",
                table)
            > 0;
    long updated;
    if (isPartitioned) {
      updated = writer.update(key, staged, writer.loaded(), "true");
    } else {
      // The planner takes any array for a few rows, and would scan the stage for each.
      session.execute("set local enable_nestloop = off");
      updated =
          writer.update(
              key,
              staged,
              writer.loaded(),
              "stored.ctid = any (array(select %s from %s))".formatted(PLACE, rows));
      session.execute("set local enable_nestloop to default");
    }
    writer.completeMerge(clearance, key, staged, rows, updated);
  }

  /**
   * An update leaves the key alone, which may be equal and yet not the same, as 1.0 and 1.00 are.
   */
  boolean haveKeysAsStaged() {
    List<ColumnType> types =
        conditions.columns().stream()
            .filter(column -> key.contains(column.name()))
            .map(Column::type)
            .toList();
    if (types.stream().allMatch(ColumnType::isInteger)) {
      return true;
    }
    // No comparison tells a float's two zeros apart.
    return !types.contains(ColumnType.REAL)
        && !types.contains(ColumnType.DOUBLE)
        && session.number(
                "select count(*) from %s staged join %s stored on %s where %s"
                    .formatted(
                        staged,
                        rows,
                        conditions.sameKey("staged", "stored", key),
                        conditions.differ("staged", "stored", key)))
            == 0;
  }
}
