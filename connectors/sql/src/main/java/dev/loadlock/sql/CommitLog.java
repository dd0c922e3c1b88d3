package dev.loadlock.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.commit.CommitRecord;
import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.history.CommitStats;
import dev.loadlock.core.history.RunHistory;
import dev.loadlock.core.table.TableName;
import dev.loadlock.ports.targets.CommitJournal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The ledger's table of commits: the proof of each, and what guards learn from it. */
public record CommitLog(SqlSession session) {
  static final String NAME = "commits";
  static final String COLUMNS =
      "generation bigint not null, attempt_id varchar not null, commit_number integer not null, is_last boolean not null, row_count bigint not null, committed_at timestamptz not null, created_table boolean not null, source_system varchar not null, load_name varchar, run_date date, scope_rows bigint, filled_columns varchar, guards_skipped boolean not null, undone boolean not null";

  private static final String COMMIT_STATS =
      "load_name, run_date, scope_rows, filled_columns, guards_skipped";
  private static final String LINE =
      COMMIT_STATS
          + ", attempt_id, commit_number, is_last, row_count, committed_at, generation, source_system, undone";
  private static final int COMMITS_BETWEEN_PRUNINGS = 500;
  // A long backlog goes over several prunings, so that no one commit waits for it.
  private static final int MOST_PRUNED = 20_000;

  // DuckDB takes twice as long to plan it with bound values, or with a * for the columns.
  private static final String PAST =
      """
      with of_table as (
        select %1$s, generation, source_system, created_table from %2$s
        where schema_name = %3$s and table_name = %4$s and not undone)
      select %1$s from (
        select %1$s, generation,
          row_number() over (partition by scope_rows is null order by generation desc) as recency,
          row_number() over (partition by scope_rows is null, run_date order by generation desc) as of_date,
          row_number() over (partition by filled_columns = '', load_name order by generation desc) as of_load
        from of_table
        where source_system = %5$s and load_name is not null
          and generation >= (select coalesce(max(generation), 0) from of_table where created_table)) ranked
      where of_load = 1
        or (scope_rows is not null
          and (recency <= %6$d or ((of_date = 1 or guards_skipped) and run_date between %7$s - %8$d and %7$s)))
      order by generation desc
      """;

  /**
   * Returns the commits of a table's loads, from the last that stands in its source system before
   * these attempts' first.
   */
  CommitJournal since(TableName table, Set<String> attemptIds) {
    return new CommitJournal(
        session.list(
            """
            with published as (select * from %s where schema_name = ? and table_name = ? and load_name is not null),
            own as (select generation, source_system from published where attempt_id in (%s))
            select %s from published
            where generation >= coalesce(
              (select max(generation) from published
               where not undone and generation < (select min(generation) from own)
                 and source_system in (select source_system from own)),
              (select min(generation) from own))
            order by generation desc
            """
                .formatted(
                    name(), attemptIds.stream().map(Quote::literal).collect(joining(", ")), LINE),
            row -> line(row, 0),
            table.schema(),
            table.name()));
  }

  /** Returns the first date after this one for which a source system's run stands. */
  Optional<LocalDate> nextRunDate(TableName table, String system, LocalDate date) {
    return session
        .list(
            """
            with standing as (select * from %s where schema_name = ? and table_name = ? and not undone)
            select run_date from standing
            where source_system = ? and run_date > ?
              and generation >= (select coalesce(max(generation), 0) from standing where created_table)
            order by run_date limit 1
            """
                .formatted(name()),
            row -> row.getObject(1, LocalDate.class),
            table.schema(),
            table.name(),
            system,
            date)
        .stream()
        .findFirst();
  }

  void markUndone(TableName table, long generation) {
    session.execute(
        "update "
            + name()
            + " set undone = true where schema_name = ? and table_name = ? and generation = ?",
        table.schema(),
        table.name(),
        generation);
  }

  void append(TableName table, Commit commit, TableState before) {
    CommitRecord record = commit.record();
    Optional<CommitStats> commitStats = commit.commitStats();
    session.insert(
        name(),
        table.schema(),
        table.name(),
        commit.generation() + 1,
        record.attemptId(),
        record.number(),
        record.last(),
        record.rows(),
        record.at().atOffset(ZoneOffset.UTC),
        !before.exists(),
        commit.write().sourceSystem().orElse(""),
        commitStats.map(CommitStats::load).orElse(null),
        commitStats.map(CommitStats::date).orElse(null),
        commitStats.flatMap(left -> left.scopeRows().stream().boxed().findAny()).orElse(null),
        commitStats.map(left -> joined(left.columns())).orElse(null),
        commitStats.filter(CommitStats::guardsSkipped).isPresent(),
        false);
    if ((commit.generation() + 1) % COMMITS_BETWEEN_PRUNINGS == 0) {
      prune(table);
    }
  }

  /** Drops the records that nothing will ask for again, by the rule that every target follows. */
  private void prune(TableName table) {
    String ofTable = name() + Ledger.OF_TABLE;
    long created =
        session.number(
            "select coalesce(max(generation), 0) from "
                + ofTable
                + " and created_table and not undone",
            table.schema(),
            table.name());
    List<CommitJournal.Line> lines =
        session.list(
            "select " + LINE + " from " + ofTable + " order by generation desc",
            row -> line(row, created),
            table.schema(),
            table.name());
    long undoable =
        new KeptLog(session)
            .of(table).stream()
                .filter(entry -> entry.purpose() == KeptEntry.Purpose.UNDO)
                .mapToLong(KeptEntry::generation)
                .min()
                .orElse(Long.MAX_VALUE);
    Set<Long> kept =
        new CommitJournal(lines)
            .pruned(undoable).lines().stream().map(CommitJournal.Line::generation).collect(toSet());
    String spent =
        lines.stream()
            .map(CommitJournal.Line::generation)
            .filter(generation -> !kept.contains(generation))
            .limit(MOST_PRUNED)
            .map(String::valueOf)
            .collect(joining(", "));
    if (!spent.isEmpty()) {
      session.execute(
          "delete from " + ofTable + " and generation in (" + spent + ")",
          table.schema(),
          table.name());
    }
  }

  /**
   * Reads the columns of {@link #LINE}. A commit before generation {@code created} teaches nothing.
   */
  private static CommitJournal.Line line(SqlRow row, long created) throws SQLException {
    long generation = row.getLong(11);
    boolean isUndone = row.getBoolean(13);
    boolean teaches = row.getString(1) != null && !isUndone && generation >= created;
    return new CommitJournal.Line(
        generation,
        new CommitRecord(
            row.getString(6),
            (int) row.getLong(7),
            row.getBoolean(8),
            row.getLong(9),
            row.getObject(10, OffsetDateTime.class).toInstant()),
        isUndone ? CommitJournal.Kind.UNDONE_LOAD : CommitJournal.Kind.LOAD,
        row.getString(12),
        teaches ? Optional.of(commitStats(row)) : Optional.empty());
  }

  /** Reads the statistics from a row that starts with {@link #COMMIT_STATS}. */
  private static CommitStats commitStats(SqlRow row) throws SQLException {
    return new CommitStats(
        row.getString(1),
        row.getObject(2, LocalDate.class),
        row.getString(3) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(3)),
        split(row.getString(4)),
        row.getBoolean(5));
  }

  List<CommitRecord> of(String attemptId) {
    return session.list(
        "select " + LINE + " from " + name() + " where attempt_id = ? order by commit_number",
        row -> line(row, Long.MAX_VALUE).record(),
        attemptId);
  }

  /** {@code table} is spelled as the ledger has it. */
  public RunHistory past(TableName table, Optional<String> sourceSystem, LocalDate date) {
    return new RunHistory(
        session.list(
            PAST.formatted(
                COMMIT_STATS,
                name(),
                Quote.literal(table.schema()),
                Quote.literal(table.name()),
                Quote.literal(sourceSystem.orElse("")),
                RunHistory.RUNS,
                "date " + Quote.literal(date.toString()),
                RunHistory.DAYS),
            CommitLog::commitStats));
  }

  // Encoded, since a name may hold any character.
  private static String joined(List<String> names) {
    return names.stream().map(name -> URLEncoder.encode(name, UTF_8)).collect(joining(","));
  }

  private static List<String> split(String names) {
    return Arrays.stream(names.split(",", -1))
        .filter(name -> !name.isEmpty())
        .map(name -> URLDecoder.decode(name, UTF_8))
        .toList();
  }

  private String name() {
    return session.dialect().table(new TableName(Ledger.SCHEMA, NAME));
  }
}
