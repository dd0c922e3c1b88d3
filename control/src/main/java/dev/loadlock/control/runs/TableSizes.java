package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.ports.targets.TableSize;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows that runs have left in their tables, so that no page has to ask a busy target. */
public record TableSizes(StateDatabase database) {
  /** A run that has changed its table without telling its size leaves that unknown. */
  public void note(Run run, Optional<TableSize> size) {
    AttemptStart start = run.start();
    if (size.isPresent()) {
      database.execute(
          "insert into table_sizes (target, table_name, row_count, is_exact) values (?, ?, ?, ?) on conflict (target, table_name) do update set row_count = excluded.row_count, is_exact = excluded.is_exact",
          start.target(),
          start.table(),
          size.get().rows(),
          size.get().exact());
    } else if (run.rows().published() > 0
        || (run.status() == RunStatus.SUCCEEDED && !run.request().parameters().isTest())) {
      database.execute(
          "delete from table_sizes where target = ? and table_name = ?",
          start.target(),
          start.table());
    }
  }

  /** Gives the size of a run's table, as the latest run to change that table left it. */
  public Function<Run, Optional<TableSize>> latest() {
    Map<List<String>, TableSize> sizes =
        database.read(
            session ->
                session
                    .select("select target, table_name, row_count, is_exact from table_sizes")
                    .list(
                        row ->
                            Map.entry(
                                List.of(row.getString(1), row.getString(2)),
                                new TableSize(row.getLong(3), row.getBoolean(4))))
                    .stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    return run ->
        Optional.ofNullable(sizes.get(List.of(run.start().target(), run.start().table())));
  }
}
