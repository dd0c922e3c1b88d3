package dev.loadlock.postgres.writer;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.measure.Measures;
import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Pairs staged and stored rows by a key, to find those that are not stored alike. Use it with the
 * table locked, since it knows rows by where they lie.
 *
 * @param table its quoted name; so is {@code stage}
 * @param columns those of both
 */
record RowMatching(
    SqlSession session,
    StageTables tables,
    String table,
    String stage,
    List<DeclaredColumn> columns,
    SparingKey key) {
  private static final int SAMPLE_ROWS = 2_000;
  static final int MOST_PLACES_IN_MEMORY = 1_000_000;

  // Each value of these types has one stored form, and = is quicker than comparing that.
  private static final Pattern ONE_FORM =
      Pattern.compile(
          "boolean|smallint|integer|bigint|numeric\\(.*\\)|uuid|bytea|date|timestamp(\\(\\d\\))? with(out)? time zone");
  private static final Pattern TEXT = Pattern.compile("text|character varying(\\(\\d+\\))?");

  /**
   * Returns empty if most rows differ, if the table repeats a staged key, or if the stage repeats a
   * primary key: the table is to refuse that.
   *
   * @param isKeyUnique whether the stage's keys are known to be distinct integers
   */
  Optional<DifferingRows> find(Measures judged, boolean isKeyUnique) {
    if (judged.scope() == 0 || judged.staged() == 0) {
      return Optional.empty();
    }
    if (!key.isPrimary()) {
      // With no index to look the sample up in, it must be hashed. The planner dares that only if
      // it knows that the keys are distinct.
      session.execute("set local default_statistics_target = 10");
      session.execute("analyze " + stage + " (" + Conditions.list(key.columns()) + ")");
      session.execute("set local enable_nestloop = off");
    }
    if (mostDiffer(judged.staged())) {
      session.execute("set local enable_nestloop to default");
      return Optional.empty();
    }
    // On stale statistics, the planner could loop over one table for each row of the other.
    session.execute("set local enable_nestloop = off");
    // It also takes most rows to differ, and so would not share the join among workers.
    session.execute("set local parallel_tuple_cost = 0");
    String places =
        tables.create(
            StageTables.Place.ASIDE,
            "as select staged.ctid as staged_at, stored.tableoid as part, stored.ctid as stored_at from %s where %s"
                .formatted(paired(), differs()));
    long added = session.count(places);
    long changed = session.number("select count(stored_at) from " + places);
    long paired = judged.staged() - added + changed;
    long gone = isKeyUnique && paired == judged.scope() ? 0 : addUnstaged(places);
    session.execute(
        "set local enable_nestloop to default; set local parallel_tuple_cost to default");
    if (paired + gone != judged.scope()) {
      return Optional.empty();
    }
    return Optional.of(
        new DifferingRows(
            session,
            table,
            stage,
            key.columns(),
            rowsAt(places, "stored_at", changed + gone, key.isPartitioned()),
            rowsAt(places, "staged_at", added, false)));
  }

  private boolean mostDiffer(long staged) {
    String sample =
        String.format(
            Locale.ROOT,
            " tablesample system (%.9f) repeatable (0)",
            Math.min(100, 100.0 * SAMPLE_ROWS / staged));
    // Unlike an outer join, this one lets the planner hash the sample and not the table.
    return session.number(
            "select (select count(*) from %1$s%2$s) - 2 * count(*) from %1$s staged%2$s join %3$s stored on %4$s where not (%5$s)"
                .formatted(stage, sample, table, sameKey(), differs()))
        > 0;
  }

  private long addUnstaged(String places) {
    // Unlike INSERT, CREATE TABLE may run its query in parallel.
    String unstaged =
        tables.create(
            StageTables.Place.ASIDE,
            "as select tableoid as part, ctid as stored_at from %s stored where not exists (select from %s staged where %s)"
                .formatted(table, stage, sameKey()));
    return session.execute("insert into " + places + " (part, stored_at) table " + unstaged);
  }

  private DifferingRows.Rows rowsAt(String places, String place, long count, boolean inParts) {
    String list = "%1$s from %2$s where %1$s is not null".formatted(place, places);
    if (inParts) {
      return new DifferingRows.Rows(count, "(tableoid, ctid) in (select part, " + list + ")");
    }
    // Given an array, the planner goes straight to the rows.
    return new DifferingRows.Rows(
        count,
        (count <= MOST_PLACES_IN_MEMORY ? "ctid = any (array(select %s))" : "ctid in (select %s)")
            .formatted(list));
  }

  private String paired() {
    return "%s staged left join %s stored on %s".formatted(stage, table, sameKey());
  }

  private String sameKey() {
    return new Conditions(
            session.dialect(), columns.stream().map(DeclaredColumn::column).toList(), any -> false)
        .sameKey("staged", "stored", key.columns());
  }

  /** Tests that a row is stored differently, even with equal values such as 1.0 and 1.00. */
  private String differs() {
    List<String> tests = new ArrayList<>(List.of("stored.ctid is null"));
    List<DeclaredColumn> byImage = new ArrayList<>();
    for (DeclaredColumn column : columns) {
      String test = value("stored", column) + " is distinct from " + value("staged", column);
      if (ONE_FORM.matcher(column.type()).matches()) {
        tests.add(test);
      } else if (TEXT.matcher(column.type()).matches()) {
        tests.add(test + " collate \"C\"");
      } else {
        byImage.add(column);
      }
    }
    if (!byImage.isEmpty()) {
      tests.add(
          "not record_image_eq(%s, %s)".formatted(row("stored", byImage), row("staged", byImage)));
    }
    return String.join(" or ", tests);
  }

  private static String row(String alias, List<DeclaredColumn> columns) {
    return columns.stream().map(column -> value(alias, column)).collect(joining(", ", "row(", ")"));
  }

  // The cast takes a domain's value to its base type, and changes no other.
  private static String value(String alias, DeclaredColumn column) {
    return StageCast.cast(alias + "." + Quote.identifier(column.name()), column.type());
  }
}
