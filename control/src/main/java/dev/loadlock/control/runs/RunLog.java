package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.state.StateSession;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.pipeline.Step;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Every attempt of every run. It only mirrors what the targets' commit records prove. */
public record RunLog(StateDatabase database) {
  private static final String NEXT_RECENCY = "(select coalesce(max(recency), 0) + 1 from runs)";
  private static final String IS_LATEST =
      "number = (select max(number) from attempts later where later.run_id = runs.id)";
  static final String IS_OPEN = "status in ('running', 'unknown')";

  /** Records the first attempt of a new run. A load has one run in a slot, so that may go on. */
  public Run start(RunRequest request, AttemptStart start) {
    return database.transaction(
        session ->
            request
                .slot()
                .flatMap(slot -> inSlot(slot, request))
                .map(earlier -> again(earlier, start))
                .orElseGet(() -> startNew(request, start)));
  }

  private Optional<Run> inSlot(long slot, RunRequest request) {
    return ofSlot(slot, request.name()).stream()
        .filter(run -> run.request().parameters().task() == request.parameters().task())
        .findFirst();
  }

  private Run again(Run earlier, AttemptStart start) {
    if (earlier.status() == RunStatus.RUNNING || earlier.status() == RunStatus.SUCCEEDED) {
      throw RunFailure.retryable(
          "Run " + earlier.id() + " has just been restarted by someone else.");
    }
    return startAgain(earlier, start).orElseThrow();
  }

  private Run startNew(RunRequest request, AttemptStart start) {
    RunParameters parameters = request.parameters();
    return database.transaction(
        session -> {
          long id =
              session
                  .select(
                      "insert into runs (name, copy_definition, run_date, start_cursor, end_cursor, synchronize_days, loop_increment, full_refresh, mode, reason, run_trigger, rerun_of, slot_id, catches_up, task) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) returning id",
                      request.name(),
                      request.copyDefinition().orElse(null),
                      parameters.date().toString(),
                      parameters.startCursor().orElse(null),
                      parameters.endCursor().orElse(null),
                      parameters.synchronizeDays().orElse(null),
                      parameters.loopIncrement().orElse(null),
                      parameters.fullRefresh(),
                      Words.keyword(parameters.mode()),
                      parameters.reason().orElse(null),
                      request.trigger(),
                      request.rerunOf().orElse(null),
                      request.slot().orElse(null),
                      parameters.catchesUp(),
                      Words.keyword(parameters.task()))
                  .one(row -> row.getLong(1));
          return insert(session, Run.started(id, 1, request, start));
        });
  }

  /** Records the attempt after {@code failed}, unless someone else has already made it. */
  public Optional<Run> startAgain(Run failed, AttemptStart start) {
    return database.transaction(
        session ->
            find(failed.id())
                .filter(latest -> latest.attempt() == failed.attempt())
                .map(
                    latest -> {
                      new Dispositions(database).noteRestart(latest);
                      return insert(
                          session,
                          Run.started(failed.id(), failed.attempt() + 1, failed.request(), start));
                    }));
  }

  /** Records how an attempt ended, by its own account. */
  public void finish(Run run) {
    update(run, "true");
  }

  /** Records what became of another process's attempt, unless that has given its own account. */
  public boolean settle(Run run) {
    return update(run, IS_OPEN) > 0;
  }

  private int update(Run run, String condition) {
    return database.transaction(
        session -> {
          LoggedLoads.noteEnd(session, run);
          int updated =
              session.execute(
                  "update attempts set finished_at = ?, status = ?, rows_before = ?, rows_staged = ?, rows_would_remove = ?, rows_published = ?, error = ?, error_code = ?, error_parts = ?, remedies = ?, review = ?, held_until = ? where attempt_id = ? and "
                      + condition,
                  run.finishedAt().map(Instant::toString).orElse(null),
                  Words.keyword(run.status()),
                  run.rows().before(),
                  run.rows().staged(),
                  run.rows().wouldRemove(),
                  run.rows().published(),
                  run.cause().map(problem -> problem.summary(run.request().terms())).orElse(null),
                  Words.keyword(run.cause().map(Problem::code).orElse(Problem.Code.FAILED)),
                  run.cause()
                      .map(problem -> MessageParts.pack(problem, run.request().terms()))
                      .orElse(""),
                  Remedies.pack(run.cause().map(Problem::remedies).orElse(List.of())),
                  Words.keyword(run.disposition().review()),
                  run.disposition().heldUntil().map(Dispositions::spell).orElse(null),
                  run.start().id());
          if (updated > 0) {
            session.execute("delete from live_attempts where attempt_id = ?", run.start().id());
            session.execute("delete from notes where attempt_id = ?", run.start().id());
            run.blockedBy()
                .forEach(
                    rule ->
                        new Note(Note.Kind.BLOCKED_BY, rule, "").insert(session, run.start().id()));
            run.warnings().forEach(warning -> addWarning(run, warning));
            run.steps().forEach(step -> addStep(run, step));
            if (run.status() == RunStatus.SUCCEEDED) {
              new Dispositions(database).noteSuccess(run);
            }
          }
          return updated;
        });
  }

  public void addStep(Run run, Step step) {
    database.transaction(session -> Note.of(step).insert(session, run.start().id()));
  }

  /** Adds a warning about what went wrong after the attempt had ended. */
  public void addWarning(Run run, String warning) {
    database.transaction(session -> Note.ofWarning(warning).insert(session, run.start().id()));
  }

  /** Returns a run's latest attempt. */
  public Optional<Run> find(long id) {
    return select("where id = ? and " + IS_LATEST, id).stream().findFirst();
  }

  /** Returns the latest attempt of the run that made this attempt. */
  public Optional<Run> ofAttempt(String attemptId) {
    return selected("select run_id from attempts where attempt_id = ?", List.of(attemptId)).stream()
        .findFirst();
  }

  /** Returns a run's attempts, oldest first. */
  public List<Run> attempts(long id) {
    return select("where id = ? order by number", id);
  }

  /** The latest attempts of the newest runs: of the loads with these names, or of all for none. */
  public List<Run> newest(List<String> names, int limit) {
    return newest(names, Long.MAX_VALUE, limit);
  }

  /** Acts as {@link #newest(List, int)}, among the runs whose id is below {@code before}. */
  public List<Run> newest(List<String> names, long before, int limit) {
    return select(
        "where id in (select id from runs where id < "
            + before
            + " and "
            + database.scope().condition()
            + among("lower(name)", names)
            + " order by id desc limit "
            + limit
            + ") and "
            + IS_LATEST
            + " order by id desc",
        names.toArray());
  }

  /** Returns the latest attempts of a slot's runs, oldest first. */
  public List<Run> ofSlot(long slot) {
    return select("where slot_id = ? and " + IS_LATEST + " order by id", slot);
  }

  /** Returns the latest attempts of one load's runs in a slot. */
  public List<Run> ofSlot(long slot, String name) {
    return select(
        "where slot_id = ? and lower(name || '') = lower(?) and " + IS_LATEST + " order by id",
        slot,
        name);
  }

  /** Returns the latest attempt of the run of each load that was tried last, test runs aside. */
  public List<Run> latestOfEachLoad() {
    return latestOf(List.of());
  }

  /** Acts as {@link #latestOfEachLoad} for these loads, or for all if none is named. */
  public List<Run> latestOf(List<String> names) {
    return select(
        "where id in (select last_run_id from logged_loads where "
            + database.scope().condition()
            + among("load_name", names)
            + ") and "
            + IS_LATEST
            + " order by recency",
        names.toArray());
  }

  private static String among(String column, List<String> names) {
    return names.isEmpty()
        ? ""
        : " and "
            + column
            + " in ("
            + String.join(", ", Collections.nCopies(names.size(), "lower(?)"))
            + ")";
  }

  /** Returns whether any run has ever published into the schema of this one. */
  public boolean hasReachedTarget(Run run) {
    return database.finds(
        "select 1 from logged_loads where target_keys = ? and last_success_at is not null limit 1",
        run.targetKey());
  }

  /** Returns the attempts that have no certain outcome yet. */
  public List<Run> open() {
    return select("where " + IS_OPEN);
  }

  private Run insert(StateSession session, Run run) {
    AttemptStart start = run.start();
    session.execute(
        "insert into attempts (run_id, number, attempt_id, target, table_name, area, subject, actor, started_at, status, group_name, group_id, environment) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        run.id(),
        run.attempt(),
        start.id(),
        start.target(),
        start.table(),
        Words.keyword(start.subject().area()),
        start.subject().table(),
        start.actor(),
        start.at().toString(),
        Words.keyword(run.status()),
        start.group().map(GroupRun::name).orElse(null),
        start.group().map(GroupRun::id).orElse(null),
        start.environment().orElse(null));
    session.execute(
        "update runs set recency = " + NEXT_RECENCY + ", target_keys = ? where id = ?",
        run.request().isOfListing() ? database.scope().whole() : run.targetKey(),
        run.id());
    LoggedLoads.noteStart(session, run);
    return run;
  }

  /** Returns the latest attempts of the runs whose ids a query selects, newest first. */
  List<Run> selected(String ids, List<String> values) {
    return selected(ids, values, "id desc");
  }

  List<Run> selected(String ids, List<String> values, String order) {
    return select(
        "where id in (" + ids + ") and " + IS_LATEST + " order by " + order, values.toArray());
  }

  /** Acts as {@link #selected}, unordered and without the steps and warnings of successes. */
  List<Run> selectedBriefly(String ids, List<String> values) {
    return RunRows.select(
        database,
        " and status <> 'succeeded'",
        "where id in (" + ids + ") and " + IS_LATEST,
        values.toArray());
  }

  private List<Run> select(String conditions, Object... values) {
    return RunRows.select(database, "", conditions, values);
  }

  /**
   * Returns the attempts that were made together with this one, in their order. It is among them.
   */
  public List<Run> groupOf(Run run) {
    return run.start()
        .group()
        .map(group -> select("where group_id = ? order by recency", group.id()))
        .orElse(List.of(run));
  }
}
