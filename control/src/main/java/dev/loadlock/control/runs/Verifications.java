package dev.loadlock.control.runs;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.ports.targets.Verification;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Each load's last comparison with its source. It keeps counts only, so a purge need not reach it.
 */
public record Verifications(StateDatabase database) {
  public void note(Run run, Verification found) {

    database.execute(
        "insert into verifications (load_name, run_id, at, missing, extra, changed, repaired, target_keys) values (?, ?, ?, ?, ?, ?, ?, ?) on conflict (load_name, target_keys) do update set run_id = excluded.run_id, at = excluded.at, missing = excluded.missing, extra = excluded.extra, changed = excluded.changed, repaired = excluded.repaired",
        run.request().name().toLowerCase(Locale.ROOT),
        run.id(),
        run.finishedAt().orElseThrow().toString(),
        found.missing().count(),
        found.extra().count(),
        found.changed().count(),
        run.request().parameters().task() == RunParameters.Task.REPAIR
            && run.status() == RunStatus.SUCCEEDED,
        run.targetKey());
  }

  /** Notes that a repair's held rows were published, or that a repair was undone. */
  void noteRepaired(long runId, boolean repaired) {
    database.execute("update verifications set repaired = ? where run_id = ?", repaired, runId);
  }

  /** Returns a lookup of each load's last verification by its name. */
  public Function<String, Optional<LastVerification>> latest() {
    Map<String, LastVerification> all =
        database.read(
            session ->
                session
                    .select(
                        "select * from verifications where "
                            + database.scope().condition()
                            + " order by run_id")
                    .list(
                        row ->
                            Map.entry(
                                row.getString("load_name"),
                                new LastVerification(
                                    row.getLong("run_id"),
                                    Instant.parse(row.getString("at")),
                                    row.getLong("missing"),
                                    row.getLong("extra"),
                                    row.getLong("changed"),
                                    row.getBoolean("repaired"))))
                    .stream()
                    .collect(
                        Collectors.toMap(
                            Map.Entry::getKey, Map.Entry::getValue, (older, newer) -> newer)));
    return name -> Optional.ofNullable(all.get(name.toLowerCase(Locale.ROOT)));
  }
}
