package dev.loadlock.control.notify;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.state.StateDatabase;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Which failed attempts have been reported, so that each is reported once by all processes. */
public record ReportLog(StateDatabase database) {
  /** Returns false if someone else has taken on this attempt's report. */
  public boolean take(Run run) {
    return database.transaction(
        session -> {
          forget(run.id());
          return session.execute(
                  "insert into reports (attempt_id, run_id) values (?, ?) on conflict do nothing",
                  run.start().id(),
                  run.id())
              == 1;
        });
  }

  /** Notes that this attempt is to be reported if no retry has followed it by {@code due}. */
  public void postpone(Run run, Instant due) {
    database.transaction(
        session -> {
          forget(run.id());
          return session.execute(
              "insert into reports (attempt_id, run_id, due_at) values (?, ?, ?) on conflict do nothing",
              run.start().id(),
              run.id(),
              due.toEpochMilli());
        });
  }

  /** Removes the postponed reports that are due, and gives the attempts that no retry followed. */
  public List<Run> takeOverdue(Instant now) {
    RunLog log = new RunLog(database);
    return database.transaction(
        session ->
            session
                .select(
                    "delete from reports where due_at is not null and due_at < ? returning run_id, attempt_id",
                    now.toEpochMilli())
                .list(row -> Map.entry(row.getLong(1), row.getString(2)))
                .stream()
                .flatMap(
                    due ->
                        log
                            .find(due.getKey())
                            .filter(latest -> latest.start().id().equals(due.getValue()))
                            .stream())
                .toList());
  }

  private void forget(long runId) {
    database.execute("delete from reports where due_at is not null and run_id = ?", runId);
  }
}
