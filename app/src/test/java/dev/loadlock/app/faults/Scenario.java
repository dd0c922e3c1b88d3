package dev.loadlock.app.faults;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.execution.RunResult;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.pipeline.RunParameters;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A command that faults are tried on. Its table has yesterday's rows, and its source has today's,
 * with a new column.
 */
enum Scenario {
  FIRST_LOAD("c e x", ""),
  REPLACE("c e x", ""),
  REPLACE_WITH_PRIMARY_KEY("a b c e x", ""),
  REPLACE_WITH_QUARANTINE(
      "c e",
      "checks.matches.v = '[a-e]'\nchecks.quarantine = { checks = ['matches'], max = '50%' }"),
  APPEND("a b c c d e x", "write_strategy = 'append'"),
  APPEND_BY_CURSOR("a b c d e x", "write_strategy = 'append'\ncursor_column = 'id'"),
  MERGE_IN_TWO_BATCHES(
      "a b c e x",
      "write_strategy = 'merge'\nunique_key = ['id']\ncursor_column = 'd'\nbatch_size = '1d'"),
  DELETE_INSERT("a b c e x", "write_strategy = 'delete_insert'\ncursor_column = 'd'"),
  DELETE_INSERT_BY_KEY("a b c e x", "write_strategy = 'delete_insert'\nreplace_key = ['id']"),
  FULL_RELOAD("a b c e x", "dimensions", "full_reload"),
  DIFF_DELETE("a b c e x", "dimensions", "diff_delete"),
  DIFF_UPSERT("a b c e x", "facts", "diff_upsert"),
  TRUNCATE_INSERT_FULL("c e x", "facts", "truncate_insert_full"),
  TRUNCATE_INSERT_PERIODIC("a b c e x", "facts", "truncate_insert_periodic"),
  TRUNCATE_INSERT_PERIODIC_LOOP("a b c e x", "facts", "truncate_insert_periodic_loop"),
  DIFF_INSERT_PERIODIC("a b c d e", "facts", "diff_insert_periodic"),
  HOLD("a b c d", "guards.delete_ratio = '10%'"),
  APPROVE("c e x", "guards.delete_ratio = '10%'"),
  UNDO("a b c d", ""),
  UNDO_OF_A_DIMENSION("a b c d", "dimensions", "diff_delete"),
  PURGE("e x", ""),
  GROUP("c e x", Scenario.GROUPED),
  GROUP_HOLD("a b c d", "guards.delete_ratio = '10%'\n" + Scenario.GROUPED),
  GROUP_APPROVE("c e x", "guards.delete_ratio = '10%'\n" + Scenario.GROUPED),
  GROUP_UNDO("a b c d", Scenario.GROUPED);

  // A second lake table, and a fact that reads the staged rows of the first.
  private static final String GROUPED =
      """
      [sources.u]
      kind = 'files'
      path = 'rows'
      [facts.w]
      [transformations.x]
      table = 'w'
      source_system = 's'
      pattern = 'truncate_insert_full'
      sql = 'select id, v from raw.t'
      [groups.g]
      loads = ['t', 'u', 'x']
      """;

  static final LocalDate TODAY = LocalDate.of(2026, 3, 5);
  private static final String OLD_ROWS =
      "id,d,v/1,2026-03-03,a/2,2026-03-03,b/3,2026-03-04,c/4,2026-03-04,d";
  private static final String NEW_ROWS =
      "id,d,v,extra/3,2026-03-04,c,p/4,2026-03-04,x,q/5,2026-03-05,e,r";

  /** What the table's column {@code v} holds afterwards, in order. */
  final String values;

  final String table;
  private final String definition;

  Scenario(String values, String settings) {
    this.values = values;
    table = "raw.t";
    definition = "[sources.t]\nkind = 'files'\npath = 'rows'\n" + settings;
  }

  Scenario(String values, String kind, String pattern) {
    this.values = values;
    table = "mart.w";
    boolean periodic = pattern.contains("periodic");
    definition =
        "[%s.w]\nunique_key = ['id']\n%s[transformations.t]\ntable = 'w'\nsource_system = 's'\npattern = '%s'\nsql = \"select * from ROWS%s"
            .formatted(
                kind,
                periodic ? "date_column = 'd'\n" : "",
                pattern,
                periodic
                    ? " where d >= {{window_start}} and d < {{window_end}}\"\nsynchronize_days = 2"
                    : "\"");
  }

  /** Runs what comes before the command. */
  void prepare(Project project, Database database) throws IOException {
    if (this != FIRST_LOAD) {
      write(project.folder(), database, "1.csv", OLD_ROWS);
      project.yesterday(workspace -> load(workspace, TODAY.minusDays(1), RunListener.NONE));
    }
    if (this == REPLACE_WITH_PRIMARY_KEY) {
      database.execute("alter table raw.t add primary key (id)");
      // Most rows stay, so PostgreSQL writes only those that differ.
      write(project.folder(), database, "1.csv", OLD_ROWS.replace("04,d", "04,x/5,2026-03-05,e"));
      return;
    }
    // A file that repeats one stored row and changes another would stop an append by cursor.
    write(
        project.folder(),
        database,
        this == APPEND || this == APPEND_BY_CURSOR ? "2.csv" : "1.csv",
        this == APPEND_BY_CURSOR ? NEW_ROWS.replace("/3,2026-03-04,c,p", "") : NEW_ROWS);
    if (List.of(APPROVE, UNDO, UNDO_OF_A_DIMENSION, PURGE, GROUP_APPROVE, GROUP_UNDO)
        .contains(this)) {
      project.yesterday(workspace -> load(workspace, TODAY, RunListener.NONE));
    }
  }

  RunResult run(Workspace workspace, RunListener listener) {
    long todaysRun = name().startsWith("GROUP") ? 4 : 2;
    return switch (this) {
      case APPROVE, GROUP_APPROVE ->
          workspace
              .reviews()
              .approve(new InspectedRows(todaysRun, Optional.empty()), "expected", listener);
      case UNDO, UNDO_OF_A_DIMENSION, GROUP_UNDO ->
          workspace.undos().undo(todaysRun, Optional.empty(), listener);
      case PURGE -> workspace.purges().purge("t", "id = 3", "asked", listener);
      default -> load(workspace, TODAY, listener);
    };
  }

  /** How many times the command changes the target. */
  int commits() {
    return this == MERGE_IN_TWO_BATCHES ? 2 : 1;
  }

  static RunResult load(Workspace workspace, LocalDate date, RunListener listener) {
    return workspace
        .runs()
        .load(new LoadRequest(List.of("t"), RunParameters.on(date), date, 1), listener)
        .runs()
        .stream()
        .filter(result -> result.run().status() != RunStatus.SKIPPED)
        .findFirst()
        .orElseThrow();
  }

  boolean isBlocked() {
    return this == HOLD || this == GROUP_HOLD;
  }

  private void write(Path folder, Database database, String file, String rows) throws IOException {
    Files.writeString(
        folder.resolve("loadlock.toml"),
        "targets.lake.connection = 'lake'\n[connections.lake]\n"
            + database.connectionSettings()
            + definition.replace("ROWS", asValues(rows)));
    // UTF-16 is decoded into a temporary file, which a full disk must meet too.
    Files.writeString(
        Files.createDirectories(folder.resolve("rows")).resolve(file),
        rows.replace('/', '\n') + "\n",
        this == FIRST_LOAD ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }

  private static String asValues(String rows) {
    return Stream.of(rows.split("/"))
        .skip(1)
        .map(row -> row.replaceAll("[a-z]", "'$0'").replaceAll("[\\d-]{10}", "date '$0'"))
        .collect(
            joining("), (", "(values (", ")) r (" + rows.substring(0, rows.indexOf('/')) + ")"));
  }
}
