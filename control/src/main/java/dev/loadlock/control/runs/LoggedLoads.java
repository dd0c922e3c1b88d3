package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.state.StateSession;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.text.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The loads in the run log, with their totals and their newest real run, so that nobody scans the
 * log for them. A load that has filled two tables has a row for each.
 */
public record LoggedLoads(StateDatabase database) {
  public List<LoadTotals> all() {
    return database.read(
        session ->
            session
                .select(
                    "select load_name, sum(succeeded), sum(blocked), sum(failed), max(last_success_at), area, subject from logged_loads where "
                        + database.scope().condition()
                        + " group by load_name, area, subject order by load_name")
                .list(
                    row ->
                        new LoadTotals(
                            row.getString(1),
                            subject(row),
                            row.getLong(2),
                            row.getLong(3),
                            row.getLong(4),
                            Optional.ofNullable(row.getString(5)).map(Instant::parse))));
  }

  static void noteStart(StateSession session, Run run) {
    Subject subject = run.start().subject();
    session.execute(
        "insert into logged_loads (load_name, area, subject, target_keys, last_run_id) values (lower(?), ?, ?, ?, ?) on conflict (load_name, area, subject, target_keys) do update set last_run_id = excluded.last_run_id where excluded.last_run_id > 0",
        run.request().name(),
        Words.keyword(subject.area()),
        subject.table(),
        run.targetKey(),
        run.request().tellsOfItsLoad() ? run.id() : 0);
  }

  /** Counts an attempt's first certain outcome. Call it before that is recorded. */
  static void noteEnd(StateSession session, Run run) {
    boolean succeeded = run.status() == RunStatus.SUCCEEDED;
    if (!run.request().tellsOfItsLoad() || !(succeeded || run.status() == RunStatus.FAILED)) {
      return;
    }
    String unlessSucceeded = run.blockedBy().isEmpty() ? "failed" : "blocked";
    String total = succeeded ? "succeeded" : unlessSucceeded;
    Subject subject = run.start().subject();
    session.execute(
        "update logged_loads set %s = %s + 1, last_success_at = coalesce(?, last_success_at) where load_name = lower(?) and area = ? and subject = ? and target_keys = ? and exists (select 1 from attempts where attempt_id = ? and %s)"
            .formatted(total, total, RunLog.IS_OPEN),
        run.finishedAt()
            .filter(at -> succeeded && run.request().publishes())
            .map(Instant::toString)
            .orElse(null),
        run.request().name(),
        Words.keyword(subject.area()),
        subject.table(),
        run.targetKey(),
        run.start().id());
  }

  static Subject subject(ResultSet row) throws SQLException {
    return new Subject(
        Words.constant(Subject.Area.class, row.getString("area")), row.getString("subject"));
  }
}
