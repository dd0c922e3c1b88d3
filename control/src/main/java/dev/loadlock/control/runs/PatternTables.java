package dev.loadlock.control.runs;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.ports.source.SourceTable;
import dev.loadlock.project.LoadDefinition;
import dev.loadlock.project.Selection;
import java.util.List;
import java.util.Set;

/** The tables that patterns have selected, so that a new one and a dropped one are both noticed. */
public record PatternTables(StateDatabase database) {
  public List<Selection.Match> all() {
    return database.read(
        session ->
            session
                .select(
                    "select source, load_name, table_name, dropped from pattern_tables where "
                        + database.scope().condition()
                        + " order by load_name")
                .list(
                    row ->
                        new Selection.Match(
                            row.getString(1),
                            row.getString(2),
                            SourceTable.parse(row.getString(3)),
                            row.getBoolean(4))));
  }

  /** Remembers the tables of loads that are about to run, and returns those that are news. */
  public List<Selection.Match> note(Selection selection) {
    if (selection.matches().isEmpty()) {
      return List.of();
    }
    Set<String> meant = selection.loads().stream().map(LoadDefinition::name).collect(toSet());
    return database.transaction(
        session -> {
          Set<Selection.Match> known = Set.copyOf(all());
          Set<String> sources = known.stream().map(Selection.Match::source).collect(toSet());
          Set<String> loads = known.stream().map(Selection.Match::load).collect(toSet());
          // The tables that a source has at first are no news, whichever of them run.
          List<Selection.Match> changed =
              selection.matches().stream()
                  .filter(match -> !known.contains(match))
                  .filter(
                      match -> meant.contains(match.load()) || !sources.contains(match.source()))
                  .toList();
          changed.forEach(this::remember);
          return changed.stream()
              .filter(match -> sources.contains(match.source()) && !loads.contains(match.load()))
              .toList();
        });
  }

  private void remember(Selection.Match match) {
    database.execute(
        "delete from pattern_tables where load_name = ? and " + database.scope().condition(),
        match.load());
    database.execute(
        "insert into pattern_tables (load_name, source, table_name, dropped, target_keys) values (?, ?, ?, ?, ?)",
        match.load(),
        match.source(),
        match.table().toString(),
        match.isDropped(),
        database.scope().whole());
  }

  /** Forgets a load's table if it was dropped. Call it once its run has been dismissed. */
  public void forgetIfDropped(String load) {
    database.execute(
        "delete from pattern_tables where load_name = ? and dropped and "
            + database.scope().condition(),
        load);
  }
}
