package dev.loadlock.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Quarantine;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.CommitRecord;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The quarantine table of a stage's table. No change of its columns alters a value in it. */
final class QuarantineTable {
  private final SqlStage stage;
  private final SqlSession session;
  private final TableName name;
  private final String table;
  private final List<Column> loaded;
  private final Map<String, ColumnType> stored = new LinkedHashMap<>();

  QuarantineTable(SqlStage stage) {
    this.stage = stage;
    session = stage.session;
    name = Quarantine.tableOf(stage.claim.table());
    table = session.dialect().table(name);
    loaded =
        stage.columns.stream()
            .filter(column -> stage.request.shape().loaded().contains(column.name()))
            .toList();
    stage.bench.columnsOf(name).forEach(column -> stored.put(column.name(), column.type()));
    if (!stored.isEmpty()
        && !Quarantine.OWN_COLUMNS.stream().map(Column::name).allMatch(stored::containsKey)) {
      throw new RunFailure(
          name
              + " exists and is not a quarantine table. Rename it, or give the load another name.");
    }
  }

  /** A query for {@code suspects} less those that the table holds. Empty if there is no table. */
  Optional<String> without(String suspects) {
    List<Column> shared =
        loaded.stream().filter(column -> stored.containsKey(column.name())).toList();
    if (shared.isEmpty()) {
      return Optional.empty();
    }
    List<String> held = new ArrayList<>();
    List<String> offered = new ArrayList<>();
    List<String> identity = new ArrayList<>();
    // As text, since the two may differ in type; in the type that the table is about to have.
    for (Column column : shared) {
      ColumnType home = home(column);
      String cell = Quote.identifier(column.name());
      String alias = TableName.RESERVED_PREFIX + "_cell_" + identity.size();
      String asText = "cast(%s as varchar) as " + alias;
      held.add(asText.formatted(convert(cell, typeOf(column), home)));
      offered.add(asText.formatted(convert(cell, column.type(), home)));
      identity.add(alias);
    }
    return Optional.of(
        new StageRewrites(
                new Conditions(session.dialect(), List.of()),
                "(select *, %s from %s)".formatted(String.join(", ", offered), suspects),
                Stream.concat(stage.stagedColumns().stream(), Stream.of(Quarantine.REASON))
                    .map(Column::name)
                    .toList())
            .withoutStored(
                "(select %s from %s)".formatted(String.join(", ", held), table),
                identity,
                List.of()));
  }

  /** Creates the table, or gives it the loaded columns. Call it in the commit's transaction. */
  void follow() {
    if (stored.isEmpty()) {
      List<Column> all = Stream.concat(loaded.stream(), Quarantine.OWN_COLUMNS.stream()).toList();
      session.execute(
          "create table %s (%s)"
              .formatted(table, all.stream().map(this::definition).collect(joining(", "))));
      all.forEach(column -> stored.put(column.name(), column.type()));
    }
    for (Column column : loaded) {
      if (stored.putIfAbsent(column.name(), column.type()) == null) {
        session.execute("alter table " + table + " add column " + definition(column));
      }
      ColumnType home = home(column);
      if (!home.equals(typeOf(column))) {
        String cell = Quote.identifier(column.name());
        session.execute(
            "alter table %s alter %s type %s using %s"
                .formatted(
                    table,
                    cell,
                    session.dialect().type(home),
                    convert(cell, typeOf(column), home)));
        stored.put(column.name(), home);
      }
    }
  }

  void insert(String rows, long runId, CommitRecord record) {
    session.execute(
        "insert into %s (%s) select %s, ?, ?, %s, ? from %s due"
            .formatted(
                table,
                Conditions.list(
                    Stream.concat(loaded.stream(), Quarantine.OWN_COLUMNS.stream())
                        .map(Column::name)
                        .toList()),
                loaded.stream()
                    .map(
                        column ->
                            convert(Quote.identifier(column.name()), column.type(), typeOf(column)))
                    .collect(joining(", ")),
                Quarantine.REASON.name(),
                rows),
        runId,
        record.attemptId(),
        record.at().atOffset(ZoneOffset.UTC));
  }

  /** The type that holds both the values here and the column's: its own if it can, else text. */
  private ColumnType home(Column column) {
    ColumnType from = typeOf(column);
    ColumnType to = column.type();
    if (from.equals(to) || (from.equals(ColumnType.DATE) && to.equals(ColumnType.TIMESTAMP))) {
      return to;
    }
    String cell = Quote.identifier(column.name());
    String misfit =
        from.isExactNumber() && to.isExactNumber()
            ? "%1$s <> round(%1$s, %2$d) or %1$s not between -%3$s and %3$s"
                .formatted(
                    cell,
                    to.scale(),
                    "0" + "9".repeat(to.integerDigits() - (to.isInteger() ? 1 : 0)))
            : cell + " is not null";
    return session.number("select count(*) from %s where %s".formatted(table, misfit)) == 0
        ? to
        : ColumnType.TEXT;
  }

  private ColumnType typeOf(Column column) {
    return requireNonNull(stored.get(column.name()));
  }

  private String convert(String value, ColumnType from, ColumnType to) {
    return from.equals(to) ? value : stage.bench.converted(value, from, to);
  }

  private String definition(Column column) {
    return Quote.identifier(column.name()) + " " + session.dialect().type(column.type());
  }
}
