package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Measures;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.warehouse.TableKind;
import java.util.List;
import java.util.stream.Stream;

/**
 * What reconciling a stage with its table comes to: a row for each key that is new, changed or
 * missing. One join finds them, and guards, table and history all go by it.
 *
 * @param rows the quoted name of their table. It has the stage's columns, with each row's values
 *     after the write
 */
public record Changes(Write.Reconcile write, String rows, Measures.Delta delta) {
  static final String CHANGE = TableName.RESERVED_PREFIX + "_change";
  static final String ADDED = CHANGE + " = 'added'";
  static final String CHANGED = CHANGE + " = 'changed'";
  static final String MISSING = CHANGE + " = 'missing'";
  private static final String HERE = TableName.RESERVED_PREFIX + "_here";
  private static final String KEY = TableKind.KEY.name();

  /** {@code lastKey} is the highest surrogate key that the dimension has ever had. */
  static Changes find(
      Workbench bench,
      Write.Reconcile write,
      TableShape shape,
      String staged,
      String stored,
      long lastKey) {
    SqlSession session = bench.session();
    // A NULL key fails the run, so plain equality will do.
    Conditions conditions = new Conditions(session.dialect(), shape.columns(), column -> false);
    boolean isFact = write.kind() == TableKind.FACT;
    String deleted = isFact ? "false" : "stored." + TableKind.IS_DELETED.name();
    List<String> compared =
        shape.loaded().stream().filter(name -> !write.key().contains(name)).toList();
    String changed =
        write.matched() == Write.Matched.IGNORE
            ? "false"
            : deleted + " or " + conditions.differ("staged", "stored", compared);
    List<String> names =
        shape.columns().stream()
            .map(Column::name)
            .filter(name -> !write.kind().reserves(name))
            .toList();
    String values =
        names.stream()
            .map(
                name ->
                    (shape.loaded().contains(name) ? "staged." : "stored.")
                        + Quote.identifier(name))
            .collect(joining(", "));
    String found =
        "select case when stored.%1$s is null then 'added' when staged.%1$s is null then 'missing' else 'changed' end as %2$s, %3$s%4$s from (select *, true as %1$s from %5$s staged) staged %6$s join (select *, true as %1$s from %7$s stored where %8$s) stored on %9$s where case when stored.%1$s is null then true when staged.%1$s is null then not %10$s else %11$s end"
            .formatted(
                HERE,
                CHANGE,
                values,
                isFact ? "" : ", stored." + KEY,
                staged,
                write.missing() == Write.Missing.MARK ? "full" : "left",
                stored,
                Conditions.ofSystem("stored", write.system()),
                conditions.sameKey("staged", "stored", write.key()),
                deleted,
                changed);
    String numbered =
        "select %s, %s, coalesce(%s, %d + row_number() over (partition by %s order by %s)) as %s from (%s) staged"
            .formatted(
                CHANGE,
                Conditions.list(names),
                KEY,
                lastKey,
                CHANGE,
                write.key().stream().map(conditions::ordered).collect(joining(", ")),
                KEY,
                found);
    String rows = bench.scratch(isFact ? found : numbered);
    Measures.Delta delta =
        session
            .list(
                "select count(*) filter (where %s), count(*) filter (where %s), count(*) filter (where %s) from %s"
                    .formatted(ADDED, CHANGED, MISSING, rows),
                row -> new Measures.Delta(row.getLong(1), row.getLong(2), row.getLong(3)))
            .get(0);
    return new Changes(write, rows, delta);
  }

  /** Writes them to the table, in the commit's transaction. */
  void apply(RowWriter writer, String staged) {
    SqlSession session = writer.session();
    Conditions conditions =
        new Conditions(session.dialect(), writer.conditions().columns(), column -> false);
    String table = session.dialect().table(writer.table());
    boolean isFact = write.kind() == TableKind.FACT;
    String deleted = TableKind.IS_DELETED.name();
    String sameKey =
        Conditions.ofSystem("stored", write.system())
            + " and "
            + conditions.sameKey("staged", "stored", write.key());
    String sameRow = isFact ? sameKey : "staged." + KEY + " = stored." + KEY;
    String assignments =
        Stream.concat(
                writer.loaded().stream()
                    .filter(name -> !write.key().contains(name))
                    .map(Quote::identifier)
                    .map(name -> name + " = staged." + name),
                isFact ? Stream.of() : Stream.of(deleted + " = false"))
            .collect(joining(", "));
    String update = "update %s as stored set %s from %s staged where %s";
    if (write.matched() == Write.Matched.REWRITE) {
      verifyUpdated(
          writer,
          session.execute(update.formatted(table, assignments, staged, sameKey)),
          session.number("select count(*) from " + staged + " staged") - delta.added());
    } else if (delta.changed() > 0) {
      verifyUpdated(
          writer,
          session.execute(update.formatted(table, assignments, rows, CHANGED + " and " + sameRow)),
          delta.changed());
    }
    if (delta.missing() > 0) {
      writer.verify(
          "marked deleted",
          session.execute(
              update.formatted(table, deleted + " = true", rows, MISSING + " and " + sameRow)),
          delta.missing());
    }
    if (delta.added() > 0) {
      String columns = Conditions.list(writer.loaded()) + (isFact ? "" : ", " + KEY);
      writer.verify(
          "written",
          session.execute(
              "%s select %s, %s%s from %s where %s"
                  .formatted(
                      session
                          .dialect()
                          .insertInto(
                              table,
                              columns
                                  + ", "
                                  + TableKind.SOURCE_SYSTEM.name()
                                  + (isFact ? "" : ", " + deleted)),
                      columns,
                      Quote.literal(write.system()),
                      isFact ? "" : ", false",
                      rows,
                      ADDED)),
          delta.added());
    }
  }

  private void verifyUpdated(RowWriter writer, long updated, long judged) {
    if (updated > judged) {
      throw new RunFailure(
          "%s holds a key more than once for the source system %s, so a run cannot tell which row to update. Remove the repeats."
              .formatted(writer.table(), write.system()));
    }
    writer.verify("updated", updated, judged);
  }
}
