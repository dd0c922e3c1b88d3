package dev.loadlock.postgres.target;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Durations;
import dev.loadlock.sql.ClaimedTable;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.SqlSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gives a table that exists the columns of its new shape. This is the only thing that its readers
 * wait for.
 */
record ColumnChanges(
    SqlSession session, ClaimedTable claim, TableShape shape, Duration lockTimeout) {
  private static final Duration PAUSE = Duration.ofMillis(200);

  private static final String VIEWS =
      """
      select distinct cast(cast(r.ev_class as regclass) as text)
      from pg_depend d join pg_rewrite r on r.oid = d.objid and d.classid = cast('pg_rewrite' as regclass)
        join pg_attribute a on a.attrelid = d.refobjid and a.attnum = d.refobjsubid
      where d.refobjid = %s and a.attname = ? order by 1
      """
          .formatted(PostgresCatalog.TABLE);

  // Loadlock's own sessions lock a table before they rely on a snapshot of it, and a session that
  // waits for this one could never finish first.
  private static final String SNAPSHOTS =
      """
      select l.virtualxid, a.pid from pg_stat_activity a join pg_locks l on l.pid = a.pid
      where l.locktype = 'virtualxid' and l.granted and a.backend_xmin is not null
        and a.datname = current_database() and a.usesysid is not null and a.pid <> pg_backend_pid()
        and a.application_name <> current_setting('application_name')
        and pg_backend_pid() <> all (pg_blocking_pids(a.pid))
      """;

  /** Fails before the rows are staged if publishing could not make the changes. */
  void verifyPossible() {
    TableName table = claim.table();
    if (claim.state().exists() && !added().isEmpty()) {
      for (String generated : new PostgresCatalog(session).generatedColumns(table)) {
        if (shape.loaded().contains(generated)) {
          throw new RunFailure(
              "The column %s of %s is generated, so the source's values cannot be stored in it. List it in exclude_columns."
                  .formatted(generated, table));
        }
      }
    }
    for (Column column : retyped()) {
      if (new PostgresCatalog(session).columnsOfDomains(table).contains(column.name())) {
        throw new RunFailure(
            "The column %s of %s must become %s, and would lose the rules of its domain. Fix the source's values, or change the column's type yourself."
                .formatted(column.name(), table, column.type()));
      }
      List<String> views =
          session.list(VIEWS, row -> row.getString(1), table.schema(), table.name(), column.name());
      if (!views.isEmpty()) {
        throw new RunFailure(
            "The column %s of %s must become %s, which PostgreSQL refuses while a view uses it. Drop %s, run again and put it back."
                .formatted(column.name(), table, column.type(), String.join(", ", views)));
      }
    }
  }

  /** Whether a write's scope can be found in the table as it is now. */
  boolean canFollowDeleting(Write write) {
    if (write.sourceSystem().isPresent()) {
      return false;
    }
    List<String> used =
        write instanceof Write.ReplaceKeys replace
            ? replace.key()
            : write instanceof Write.ReplaceRange replace
                ? List.of(replace.range().column())
                : List.of();
    return Stream.concat(added().stream(), retyped().stream())
        .map(Column::name)
        .noneMatch(used::contains);
  }

  /** Call it in the commit's transaction. */
  void apply() {
    List<String> actions = new ArrayList<>();
    boolean rewrites = false;
    for (Column column : retyped()) {
      ColumnType old = claim.state().columns().get(shape.columns().indexOf(column)).type();
      String name = Quote.identifier(column.name());
      boolean inPlace = onlyGainsDigits(old, column.type());
      rewrites |= !inPlace;
      actions.add(
          "alter %s type %s%s"
              .formatted(
                  name,
                  StoredTypes.name(column.type()),
                  inPlace ? "" : " using " + Conversion.retyped(name, old, column.type())));
    }
    added().forEach(column -> actions.add("add column " + DeclaredColumn.of(column).definition()));
    if (actions.isEmpty()) {
      return;
    }
    String table = session.dialect().table(claim.table());
    long start = System.nanoTime();
    if (rewrites) {
      awaitOlderSnapshots(start);
    }
    while (!BriefLock.attempt(session, "lock table " + table + " in access exclusive mode")) {
      pause(
          start,
          "Changing the columns of "
              + claim.table()
              + " needs a moment without readers, and none came");
    }
    try {
      session.execute("alter table " + table + " " + String.join(", ", actions));
    } catch (RunFailure e) {
      String columns =
          Stream.concat(retyped().stream(), added().stream())
              .map(column -> column.name() + " " + column.type())
              .collect(joining(", "));
      throw new RunFailure(
          e.kind(),
          "%s needs the columns (%s). Make that change as its owner, and run again. %s"
              .formatted(claim.table(), columns, e.getMessage()),
          e);
    }
  }

  private static boolean onlyGainsDigits(ColumnType from, ColumnType to) {
    return from.kind() == ColumnType.Kind.DECIMAL
        && to.kind() == from.kind()
        && from.scale() == to.scale()
        && from.precision() < to.precision();
  }

  /** A rewritten table looks empty to every snapshot that is older than the rewrite. */
  private void awaitOlderSnapshots(long start) {
    Map<String, String> older = snapshots();
    while (!older.isEmpty()) {
      pause(
          start,
          "Changing a column's type rewrites %s, which an older transaction would then see as empty. The one of process %s did not end"
              .formatted(claim.table(), older.values().iterator().next()));
      older.keySet().retainAll(snapshots().keySet());
    }
  }

  /** The process of each transaction that has a snapshot. */
  private Map<String, String> snapshots() {
    session.execute("select pg_stat_clear_snapshot()");
    Map<String, String> processes = new TreeMap<>();
    session
        .list(SNAPSHOTS, row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(entry -> processes.put(entry.getKey(), entry.getValue()));
    return processes;
  }

  private void pause(long start, String obstacle) {
    if (Duration.ofNanos(System.nanoTime() - start).compareTo(lockTimeout) >= 0) {
      throw RunFailure.retryable(
          obstacle
              + " within "
              + Durations.format(lockTimeout)
              + ". Run again later, or raise lock_timeout.");
    }
    session.cancellation().sleep(PAUSE);
  }

  private List<Column> added() {
    return shape.addedTo(claim.state().columns());
  }

  private List<Column> retyped() {
    return shape.retypedFrom(claim.state().columns());
  }
}
