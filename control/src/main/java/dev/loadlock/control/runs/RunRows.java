package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RowCounts;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.pipeline.Step;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads attempts, with their notes, from the run log's tables. */
final class RunRows {
  private static final String ATTEMPTS = "attempts join runs on runs.id = attempts.run_id ";

  private RunRows() {}

  /** {@code onlyOf} narrows the attempts whose notes are read. */
  static List<Run> select(
      StateDatabase database, String onlyOf, String conditions, Object[] values) {
    return database.read(
        session -> {
          Map<String, List<Note>> notes =
              session
                  .select(
                      "select attempt_id, kind, name, message from notes where attempt_id in (select attempt_id from "
                          + ATTEMPTS
                          + conditions
                          + onlyOf
                          + ") order by attempt_id, id",
                      values)
                  .list(
                      note ->
                          Map.entry(
                              note.getString(1),
                              new Note(
                                  Words.constant(Note.Kind.class, note.getString(2)),
                                  note.getString(3),
                                  note.getString(4))))
                  .stream()
                  .collect(
                      Collectors.groupingBy(
                          Map.Entry::getKey,
                          Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
          return session
              .select("select * from " + ATTEMPTS + conditions, values)
              .list(row -> read(row, notes.getOrDefault(row.getString("attempt_id"), List.of())));
        });
  }

  private static Run read(ResultSet row, List<Note> notes) throws SQLException {
    Function<Note.Kind, Stream<Note>> ofKind =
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
            Instant.parse(row.getString("started_at")),
            group(row),
            optional(row, "environment")),
        optional(row, "finished_at").map(Instant::parse),
        Words.constant(RunStatus.class, row.getString("status")),
        new RowCounts(
            row.getLong("rows_before"),
            row.getLong("rows_staged"),
            row.getLong("rows_would_remove"),
            row.getLong("rows_published")),
        ofKind.apply(Note.Kind.BLOCKED_BY).map(Note::name).toList(),
        ofKind.apply(Note.Kind.WARNING).map(Note::message).toList(),
        ofKind.apply(Note.Kind.STEP).map(note -> new Step(note.name(), note.message())).toList(),
        problem(row),
        disposition(row),
        Optional.empty());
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

  private static Disposition disposition(ResultSet row) throws SQLException {
    return new Disposition(
        Words.constant(Disposition.Review.class, row.getString("review")),
        optional(row, "held_until").map(Instant::parse),
        row.getBoolean("overtaken"),
        row.getBoolean("undone"),
        row.getBoolean("dismissed"),
        row.getBoolean("interrupted"));
  }

  private static Optional<Problem> problem(ResultSet row) throws SQLException {
    String error = row.getString("error");
    return error == null
        ? Optional.empty()
        : Optional.of(
            MessageParts.unpack(
                    Words.constant(Problem.Code.class, row.getString("error_code")),
                    error,
                    row.getString("error_parts"))
                .offering(Remedies.unpack(row.getString("remedies"))));
  }

  private static Optional<GroupRun> group(ResultSet row) throws SQLException {
    String id = row.getString("group_id");
    return id == null
        ? Optional.empty()
        : Optional.of(new GroupRun(row.getString("group_name"), id));
  }
}
