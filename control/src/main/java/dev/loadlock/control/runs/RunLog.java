package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.pipeline.RowCounts;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.pipeline.Step;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Every attempt of every run. It only mirrors what the targets' commit records prove. */
public record RunLog(StateDatabase database) {
  private static final String ATTEMPTS = "attempts join runs on runs.id = attempts.run_id ";
  private static final String IS_LATEST =
      "number = (select max(number) from attempts later where later.run_id = runs.id)";
  static final String IS_OPEN = "status in ('running', 'unknown')";

  private enum NoteKind {
    BLOCKED_BY,
    WARNING,
    STEP
  }

  private record Note(NoteKind kind, String name, String message) {}

  /** Records the first attempt of a new run. A load has one run in a slot, so that may go on. */
  public Run start(RunRequest request, AttemptStart start) {
    return database.transaction(
        handle ->
            request
                .slot()
                .flatMap(slot -> inSlot(slot, request))
                .map(earlier -> again(earlier, start))
                .orElseGet(() -> startNew(request, start)));
  }

  private Optional<Run> inSlot(long slot, RunRequest request) {
    return select(
            "where slot_id = ? and lower(name) = lower(?) and task = ? and " + IS_LATEST,
            slot,
            request.name(),
            Words.keyword(request.parameters().task()))
        .stream()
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
        handle -> {
          long id =
              handle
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
                  .map((row, context) -> row.getLong(1))
                  .one();
          return insert(handle, Run.started(id, 1, request, start));
        });
  }

  /** Records the attempt after {@code failed}, unless someone else has already made it. */
  public Optional<Run> startAgain(Run failed, AttemptStart start) {
    return database.transaction(
        handle ->
            find(failed.id())
                .filter(latest -> latest.attempt() == failed.attempt())
                .map(
                    latest ->
                        insert(
                            handle,
                            Run.started(
                                failed.id(), failed.attempt() + 1, failed.request(), start))));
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
        handle -> {
          LoggedLoads.noteEnd(handle, run);
          int updated =
              handle.execute(
                  "update attempts set finished_at = ?, status = ?, rows_before = ?, rows_staged = ?, rows_would_remove = ?, rows_published = ?, error = ? where attempt_id = ? and "
                      + condition,
                  run.finishedAt().map(Instant::toString).orElse(null),
                  Words.keyword(run.status()),
                  run.rows().before(),
                  run.rows().staged(),
                  run.rows().wouldRemove(),
                  run.rows().published(),
                  run.error().orElse(null),
                  run.start().id());
          if (updated > 0) {
            handle.execute("delete from live_attempts where attempt_id = ?", run.start().id());
            handle.execute("delete from notes where attempt_id = ?", run.start().id());
            run.blockedBy()
                .forEach(rule -> note(handle, run, new Note(NoteKind.BLOCKED_BY, rule, "")));
            run.warnings()
                .forEach(warning -> note(handle, run, new Note(NoteKind.WARNING, "", warning)));
            run.steps().forEach(step -> addStep(run, step));
            noteDecision(run);
          }
          return updated;
        });
  }

  /** An approval or an undo marks its earlier run with its own outcome, so no crash parts them. */
  private void noteDecision(Run run) {
    if (run.status() != RunStatus.SUCCEEDED || run.request().readsSource()) {
      return;
    }
    run.request()
        .rerunOf()
        .ifPresent(
            earlier ->
                new Verifications(database).noteRepaired(earlier, run.request().publishes()));
    String decision = run.request().publishes() ? Run.APPROVED : Run.UNDONE;
    String by = "By %s, in run %d.".formatted(run.start().actor(), run.id());
    run.request()
        .rerunOf()
        .flatMap(this::find)
        .filter(earlier -> !earlier.hasStep(decision))
        .ifPresent(earlier -> addStep(earlier, new Step(decision, by)));
  }

  public void addStep(Run run, Step step) {
    database.transaction(
        handle -> note(handle, run, new Note(NoteKind.STEP, step.name(), step.message())));
  }

  /** For what went wrong after the attempt had ended. */
  public void addWarning(Run run, String warning) {
    database.transaction(handle -> note(handle, run, new Note(NoteKind.WARNING, "", warning)));
  }

  /** A run's latest attempt. */
  public Optional<Run> find(long id) {
    return select("where id = ? and " + IS_LATEST, id).stream().findFirst();
  }

  /** A run's attempts, oldest first. */
  public List<Run> attempts(long id) {
    return select("where id = ? order by number", id);
  }

  /** The latest attempts of the newest runs: of the loads with these names, or of all for none. */
  public List<Run> newest(List<String> names, int limit) {
    return newest(names, Long.MAX_VALUE, limit);
  }

  /** As {@link #newest(List, int)}, among the runs whose id is below {@code before}. */
  public List<Run> newest(List<String> names, long before, int limit) {
    return select(
        "where id in (select id from runs where id < "
            + before
            + among("lower(name)", names)
            + " order by id desc limit "
            + limit
            + ") and "
            + IS_LATEST
            + " order by id desc",
        names.toArray());
  }

  /** The latest attempts of a slot's runs, oldest first. */
  public List<Run> ofSlot(long slot) {
    return select("where slot_id = ? and " + IS_LATEST + " order by id", slot);
  }

  /** Whether the rows that this run held back have been published by an approval. */
  public boolean isApproved(long id) {
    // Asked for the status too, SQLite would go through every run that has succeeded.
    return select("where rerun_of = ? and run_trigger = 'approve'", id).stream()
        .anyMatch(run -> run.status() == RunStatus.SUCCEEDED);
  }

  /** The latest attempt of the newest run of each load, test runs aside. */
  public List<Run> latestOfEachLoad() {
    return latestOf(List.of());
  }

  /** As {@link #latestOfEachLoad}: of the loads with these names, or of all for none. */
  public List<Run> latestOf(List<String> names) {
    return select(
        "where id in (select last_run_id from logged_loads where true"
            + among("load_name", names)
            + ") and "
            + IS_LATEST
            + " order by id",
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

  /** The attempts that have no certain outcome yet. */
  public List<Run> open() {
    return select("where " + IS_OPEN);
  }

  private static Run insert(Handle handle, Run run) {
    AttemptStart start = run.start();
    handle.execute(
        "insert into attempts (run_id, number, attempt_id, target, table_name, area, subject, actor, started_at, status) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        run.id(),
        run.attempt(),
        start.id(),
        start.target(),
        start.table(),
        Words.keyword(start.subject().area()),
        start.subject().table(),
        start.actor(),
        start.at().toString(),
        Words.keyword(run.status()));
    LoggedLoads.noteStart(handle, run);
    return run;
  }

  private static int note(Handle handle, Run run, Note note) {
    return handle.execute(
        "insert into notes (attempt_id, kind, name, message) values (?, ?, ?, ?)",
        run.start().id(),
        Words.keyword(note.kind()),
        note.name(),
        note.message());
  }

  /** The latest attempts of the runs whose ids a query selects, newest first. */
  List<Run> selected(String ids, List<String> values) {
    return select(
        "where id in (" + ids + ") and " + IS_LATEST + " order by id desc", values.toArray());
  }

  /** As {@link #selected}, in no order. Runs that succeeded come without steps and warnings. */
  List<Run> selectedBriefly(String ids, List<String> values) {
    return selectWithNotes(
        " and status <> 'succeeded'",
        "where id in (" + ids + ") and " + IS_LATEST,
        values.toArray());
  }

  private List<Run> select(String conditions, Object... values) {
    return selectWithNotes("", conditions, values);
  }

  private List<Run> selectWithNotes(String onlyOf, String conditions, Object[] values) {
    return database.read(
        handle -> {
          Map<String, List<Note>> notes =
              handle
                  .select(
                      "select attempt_id, kind, name, message from notes where attempt_id in (select attempt_id from "
                          + ATTEMPTS
                          + conditions
                          + onlyOf
                          + ") order by attempt_id, id",
                      values)
                  .map(
                      (note, context) ->
                          Map.entry(
                              note.getString(1),
                              new Note(
                                  Words.constant(NoteKind.class, note.getString(2)),
                                  note.getString(3),
                                  note.getString(4))))
                  .collect(
                      Collectors.groupingBy(
                          Map.Entry::getKey,
                          Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
          return handle
              .select("select * from " + ATTEMPTS + conditions, values)
              .map(
                  (row, context) ->
                      read(row, notes.getOrDefault(row.getString("attempt_id"), List.of())))
              .list();
        });
  }

  private static Run read(ResultSet row, List<Note> notes) throws SQLException {
    Function<NoteKind, Stream<Note>> ofKind =
        kind -> notes.stream().filter(note -> note.kind() == kind);
    return new Run(
        row.getLong("id"),
        row.getInt("number"),
        readRequest(row),
        new AttemptStart(
            row.getString("attempt_id"),
            row.getString("target"),
            row.getString("table_name"),
            LoggedLoads.subject(row),
            row.getString("actor"),
            Instant.parse(row.getString("started_at"))),
        optional(row, "finished_at").map(Instant::parse),
        Words.constant(RunStatus.class, row.getString("status")),
        new RowCounts(
            row.getLong("rows_before"),
            row.getLong("rows_staged"),
            row.getLong("rows_would_remove"),
            row.getLong("rows_published")),
        ofKind.apply(NoteKind.BLOCKED_BY).map(Note::name).toList(),
        ofKind.apply(NoteKind.WARNING).map(Note::message).toList(),
        ofKind.apply(NoteKind.STEP).map(note -> new Step(note.name(), note.message())).toList(),
        optional(row, "error"));
  }

  private static RunRequest readRequest(ResultSet row) throws SQLException {
    return new RunRequest(
        row.getString("name"),
        optional(row, "copy_definition"),
        new RunParameters(
            LocalDate.parse(row.getString("run_date")),
            optional(row, "start_cursor"),
            optional(row, "end_cursor"),
            optional(row, "synchronize_days").map(Integer::valueOf),
            optional(row, "loop_increment"),
            row.getBoolean("full_refresh"),
            Words.constant(Gate.Mode.class, row.getString("mode")),
            optional(row, "reason"),
            row.getBoolean("catches_up"),
            Words.constant(RunParameters.Task.class, row.getString("task"))),
        row.getString("run_trigger"),
        optional(row, "rerun_of").map(Long::valueOf),
        optional(row, "slot_id").map(Long::valueOf));
  }

  private static Optional<String> optional(ResultSet row, String column) throws SQLException {
    return Optional.ofNullable(row.getString(column));
  }
}
