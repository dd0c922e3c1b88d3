package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.pipeline.Step;
import java.util.List;
import java.util.Optional;

/** What passes between a running attempt and other processes: its progress, and a wish to stop. */
public record LiveAttempts(StateDatabase database) {
  /** Records progress and new steps, and returns who has asked the attempt to stop. */
  public Optional<String> report(Run run, String activity, long rows, List<Step> newSteps) {
    return database.transaction(
        session -> {
          newSteps.forEach(step -> Note.of(step).insert(session, run.start().id()));
          session.execute(
              "insert into live_attempts (attempt_id, activity, rows_handled) values (?, ?, ?) on conflict (attempt_id) do update set activity = excluded.activity, rows_handled = excluded.rows_handled",
              run.start().id(),
              activity,
              rows);
          return progress(run).flatMap(RunProgress::stoppedBy);
        });
  }

  /** Returns false if the attempt is not running. */
  public boolean askToStop(Run run, String actor) {
    return database.execute(
            "insert into live_attempts (attempt_id, stopped_by) select attempt_id, ? from attempts where attempt_id = ? and status = 'running' on conflict (attempt_id) do update set stopped_by = coalesce(live_attempts.stopped_by, excluded.stopped_by)",
            actor,
            run.start().id())
        > 0;
  }

  public Optional<RunProgress> progress(Run run) {
    if (run.status() != RunStatus.RUNNING) {
      return Optional.empty();
    }
    return database
        .read(
            session ->
                session
                    .select(
                        "select activity, rows_handled, stopped_by from live_attempts where attempt_id = ?",
                        run.start().id())
                    .find(
                        row ->
                            new RunProgress(
                                row.getString(1),
                                row.getLong(2),
                                Optional.ofNullable(row.getString(3)))))
        .or(() -> Optional.of(RunProgress.STARTING));
  }
}
