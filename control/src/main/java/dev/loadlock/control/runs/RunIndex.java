package dev.loadlock.control.runs;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.state.StateDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds runs for pages, in a time that does not grow with the log. */
public record RunIndex(StateDatabase database) {
  // Up to this many loads, sorting their runs beats walking the log from its end.
  private static final int FEW_LOADS = 20;

  private static final String IS_LATEST =
      "not exists (select 1 from attempts later where later.run_id = attempts.run_id and later.number > attempts.number)";

  /**
   * Returns the run of each load that was tried last, so a restart counts from its own start. Tests
   * and purges must not hide a failure, and copies are no loads. Those that succeeded come without
   * their steps and warnings.
   *
   * @param names the loads; all of them if there are none
   */
  public List<Run> last(List<String> names) {
    // Compared with a bare column, SQLite would not use the index on lower(name).
    return new RunLog(database)
        .selectedBriefly(
            "select (select id from runs where lower(name) = lower(load_name) and run_trigger <> 'purge' and "
                + isReal()
                + " order by recency desc limit 1) from logged_loads where "
                + database.scope().condition()
                + (names.isEmpty() ? "" : " and load_name" + among(names)),
            names);
  }

  /**
   * Maps a load's last run to the run that waits for someone. An undo, a dismissed approval and a
   * run for an earlier date each leave an older failure open.
   */
  public Function<Run, Optional<Run>> unresolved() {
    Map<String, Run> open = new HashMap<>();
    new RunLog(database)
        .selectedBriefly(
            "select id from (select id, row_number() over (partition by lower(name) order by recency desc) as place from attempts join runs on id = run_id where "
                + Dispositions.IS_UNANSWERED
                + " and "
                + isReal()
                + " and run_trigger not in ('undo', 'purge') and not (run_trigger = 'approve' and dismissed)) ranked where place = 1",
            List.of())
        .forEach(run -> open.put(run.request().name().toLowerCase(Locale.ROOT), run));
    return last ->
        Optional.of(last)
            .filter(Run::needsAttention)
            .or(
                () ->
                    Optional.ofNullable(open.get(last.request().name().toLowerCase(Locale.ROOT)))
                        .filter(
                            run ->
                                run.needsAttention()
                                    && (last.status() == RunStatus.SUCCEEDED
                                        || !last.request().readsSource())));
  }

  /** Returns the id of the latest run under this name, even if it is a test or a purge. */
  public long latestId(String name) {
    return database.read(
        session ->
            session
                .select("select coalesce(max(id), 0) from runs where lower(name) = lower(?)", name)
                .one(row -> row.getLong(1)));
  }

  /** A load's latest runs, without tests and copies, in the order of their last attempts. */
  public List<Run> series(String name, int length) {

    return new RunLog(database)
        .selected(
            "select id from runs where lower(name) = lower(?) and "
                + isReal()
                + " order by recency desc limit "
                + length,
            List.of(name),
            "recency");
  }

  /** Returns a page of the runs of these loads, or of all loads if none is named. */
  public RunPage page(List<String> names, RunPage.Request request) {
    boolean few = !names.isEmpty() && names.size() <= FEW_LOADS;
    // Concatenating hides a column's index, which leaves the planner the one that is meant.
    String named = names.isEmpty() ? "" : " and lower(name)" + (few ? "" : " || ''") + among(names);
    String below =
        " < " + request.before().orElse(Long.MAX_VALUE) + " and " + database.scope().condition();
    String found;
    if (!request.failedOnly()) {
      found = "select id from runs where id" + below + named + " order by id";
    } else if (few) {
      found =
          "select id from runs where id"
              + below
              + named
              + " and exists (select 1 from attempts where run_id = id and status || '' = 'failed' and "
              + IS_LATEST
              + ") order by id";
    } else {
      found =
          "select run_id from attempts join runs on id = run_id where status = 'failed' and run_id"
              + below
              + named
              + " and "
              + IS_LATEST
              + " order by run_id";
    }
    List<Run> runs = runs(found + " desc limit " + (request.size() + 1), names);
    return new RunPage(
        runs.stream().limit(request.size()).toList(),
        request.before().isEmpty(),
        runs.size() > request.size());
  }

  private String isReal() {
    return "mode <> 'test' and copy_definition is null and " + database.scope().condition();
  }

  private List<Run> runs(String selectIds, List<String> values) {
    return new RunLog(database).selected(selectIds, values);
  }

  private static String among(List<String> names) {
    return names.stream().map(name -> "lower(?)").collect(joining(", ", " in (", ")"));
  }
}
