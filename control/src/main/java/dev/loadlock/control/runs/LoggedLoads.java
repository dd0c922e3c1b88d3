package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.text.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/** The loads in the run log, each with its newest run, so that nobody scans the log for them. */
public record LoggedLoads(StateDatabase database) {
  private record Logged(String name, Subject subject) {}

  /** The names of the loads that have filled such a table. */
  public List<String> names(Predicate<Subject> wanted) {
    return database
        .read(
            handle ->
                handle
                    .select("select load_name, area, subject from logged_loads")
                    .map((row, context) -> new Logged(row.getString(1), subject(row)))
                    .list())
        .stream()
        .filter(load -> wanted.test(load.subject()))
        .map(Logged::name)
        .distinct()
        .toList();
  }

  static void note(Handle handle, Run run) {
    Subject subject = run.start().subject();
    handle.execute(
        "insert into logged_loads values (lower(?), ?, ?, ?) on conflict (load_name, area, subject) do update set last_run_id = excluded.last_run_id where logged_loads.last_run_id < excluded.last_run_id",
        run.request().name(),
        Words.keyword(subject.area()),
        subject.table(),
        run.id());
  }

  static Subject subject(ResultSet row) throws SQLException {
    return new Subject(
        Words.constant(Subject.Area.class, row.getString("area")), row.getString("subject"));
  }
}
