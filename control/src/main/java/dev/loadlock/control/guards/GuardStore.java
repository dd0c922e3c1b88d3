package dev.loadlock.control.guards;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.state.StateSession;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.gate.Guards;
import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Percent;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunParameters;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Keeps each load's guards and drift rules in step with its project file. An override lasts until
 * the file's own value for that guard changes.
 */
public record GuardStore(StateDatabase database, Clock clock, String actor) {
  /** Its row holds the columns that drift leaves out, which only the project file sets. */
  private static final Rule UNWATCHED = Rule.ofDrift("exclude_columns", "", "");

  private record Stored(String fileValue, GuardSetting setting, boolean overridden) {}

  /** Returns the guards in force. Notes any edit of the file that has not been seen before. */
  public GuardsInForce current(String load, Guards file) {
    Map<String, Stored> rows = database.read(session -> read(session, load));
    Map<Rule, Stored> seen = new LinkedHashMap<>();
    file.settable().forEach(guard -> seen.put(guard, stored(rows, guard, file)));
    return seen.entrySet().stream().anyMatch(one -> isEdited(file, one.getKey(), one.getValue()))
            || !unwatched(rows).equals(file.unwatched())
        ? update(load, file, (guard, stored) -> stored)
        : inForce(seen, file);
  }

  /**
   * Returns the name under which a load's guards are kept for one schema. What the run log holds
   * from before its version 5 goes to the schema of the load's last run.
   */
  String keyOf(String load, String targetKey) {
    String key = load + " in " + targetKey;
    String unscoped = " from unscoped_guards where load_key = ? and target_keys in ('', ?)";
    if (database.finds("select 1" + unscoped, load, targetKey)) {
      database.transaction(
          session -> {
            session.execute("update guard_settings set load_key = ? where load_key = ?", key, load);
            session.execute("update guard_history set load_key = ? where load_key = ?", key, load);
            return session.execute("delete" + unscoped, load, targetKey);
          });
    }
    return key;
  }

  /** Overrides guards. Each change is one that {@link GuardSetting#changedTo} accepts. */
  public GuardsInForce set(String load, Guards file, Map<Rule, String> changes) {
    current(load, file);
    return update(
        load,
        file,
        (guard, stored) ->
            Optional.ofNullable(changes.get(guard))
                .map(
                    change ->
                        new Stored(
                            stored.fileValue(),
                            stored.setting().changedTo(change).orElseThrow(),
                            true))
                .orElse(stored));
  }

  /** Drops the overrides. */
  public GuardsInForce reset(String load, Guards file) {
    current(load, file);
    return update(load, file, (guard, stored) -> fromFile(file.of(guard), stored));
  }

  /** {@code subject} is the run whose guards are skipped, or whose held rows are approved. */
  public void noteOverruling(
      String load, HistoryEntry.Kind kind, long subject, long runId, RunParameters parameters) {
    append(
        load,
        kind,
        "Run #"
            + subject
            + " for "
            + parameters.date()
            + (parameters.mode() == Gate.Mode.ACCEPT_DRIFT ? ", drift only" : "")
            + parameters.reason().map(": "::concat).orElse(""),
        Optional.of(runId));
  }

  /** Returns a load's guard history, newest first. */
  public List<HistoryEntry> history(String load) {
    return database.read(
        session ->
            session
                .select(
                    "select at, actor, kind, summary, run_id from guard_history where load_key = ? order by id desc",
                    load)
                .list(
                    row ->
                        new HistoryEntry(
                            Instant.parse(row.getString(1)),
                            row.getString(2),
                            Words.constant(HistoryEntry.Kind.class, row.getString(3)),
                            row.getString(4),
                            Optional.ofNullable(row.getString(5)).map(Long::valueOf))));
  }

  private GuardsInForce update(String load, Guards file, BiFunction<Rule, Stored, Stored> change) {
    return database.transaction(
        session -> {
          Map<String, Stored> rows = read(session, load);
          Map<Rule, Stored> before = new LinkedHashMap<>();
          Map<Rule, Stored> after = new LinkedHashMap<>();
          for (Rule guard : file.settable()) {
            Stored old = stored(rows, guard, file);
            Stored updated =
                change.apply(
                    guard, isEdited(file, guard, old) ? fromFile(file.of(guard), old) : old);
            if (!updated.equals(old)) {
              write(session, load, guard, updated);
            }
            before.put(guard, old);
            after.put(guard, updated);
          }
          if (!unwatched(rows).equals(file.unwatched())) {
            Packer names = new Packer();
            names.list(file.unwatched(), names::text);
            write(
                session,
                load,
                UNWATCHED,
                new Stored(names.toString(), UNWATCHED.byDefault(), false));
          }
          GuardsInForce inForce = inForce(after, file);
          String summary = inForce.guards().summary();
          if (!summary.equals(
              inForce(before, new Guards(file.chosen(), file.kind(), unwatched(rows)))
                  .guards()
                  .summary())) {
            append(load, HistoryEntry.Kind.CHANGED, summary, Optional.empty());
          }
          return inForce;
        });
  }

  private static Stored stored(Map<String, Stored> rows, Rule guard, Guards file) {
    return rows.getOrDefault(
        guard.key(), new Stored(file.defaultOf(guard).toString(), file.defaultOf(guard), false));
  }

  private static List<String> unwatched(Map<String, Stored> rows) {
    return Optional.ofNullable(rows.get(UNWATCHED.key()))
        .map(row -> Unpacker.read(row.fileValue(), in -> in.list(in::text)))
        .orElse(List.of());
  }

  private static boolean isEdited(Guards file, Rule guard, Stored stored) {
    return !stored.fileValue().equals(file.of(guard).toString());
  }

  private static GuardsInForce inForce(Map<Rule, Stored> stored, Guards file) {
    Map<Rule, GuardSetting> settings = new LinkedHashMap<>();
    Map<Rule, GuardsInForce.Origin> origins = new LinkedHashMap<>();
    stored.forEach(
        (guard, one) -> {
          settings.put(guard, one.setting());
          if (one.overridden()) {
            origins.put(guard, GuardsInForce.Origin.OVERRIDE);
          } else if (file.chosen().containsKey(guard)) {
            origins.put(guard, GuardsInForce.Origin.FILE);
          }
        });
    return new GuardsInForce(file.choosing(settings), origins);
  }

  // A guard that the file turns off keeps its last limit, for a later "on".
  private static Stored fromFile(GuardSetting file, Stored old) {
    GuardSetting setting =
        file.mode() == GuardSetting.Mode.OFF
            ? new GuardSetting(file.mode(), old.setting().limit())
            : file;
    return new Stored(file.toString(), setting, false);
  }

  private static Map<String, Stored> read(StateSession session, String load) {
    return session
        .select(
            "select guard, file_value, mode, limit_percent, overridden from guard_settings where load_key = ?",
            load)
        .list(
            row ->
                Map.entry(
                    row.getString(1),
                    new Stored(
                        row.getString(2),
                        new GuardSetting(
                            Words.constant(GuardSetting.Mode.class, row.getString(3)),
                            Optional.ofNullable(row.getString(4))
                                .map(limit -> new Percent(Integer.parseInt(limit)))),
                        row.getBoolean(5))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static void write(StateSession session, String load, Rule guard, Stored stored) {
    session.execute(
        "delete from guard_settings where load_key = ? and guard = ?", load, guard.key());
    session.execute(
        "insert into guard_settings values (?, ?, ?, ?, ?, ?)",
        load,
        guard.key(),
        stored.fileValue(),
        Words.keyword(stored.setting().mode()),
        stored.setting().limit().map(Percent::value).orElse(null),
        stored.overridden());
  }

  private void append(String load, HistoryEntry.Kind kind, String summary, Optional<Long> runId) {
    database.transaction(
        session ->
            session.execute(
                "insert into guard_history (load_key, at, actor, kind, summary, run_id) values (?, ?, ?, ?, ?, ?)",
                load,
                clock.instant().truncatedTo(ChronoUnit.MILLIS).toString(),
                actor,
                Words.keyword(kind),
                summary,
                runId.orElse(null)));
  }
}
