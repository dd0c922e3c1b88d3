package dev.loadlock.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadlock.core.drift.Profiler;
import dev.loadlock.core.measure.Bounds;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.source.Extract;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers drift's questions about a stage that is a table. */
record SqlProfiler(SqlStage stage, Write write) implements Profiler {
  // A row in PostgreSQL has at most 1,664 columns.
  private static final int MOST_BOUNDED_COLUMNS = 800;
  private static final int NEIGHBOURS = 8;
  private static final int MOST_PARTS = 400;
  private static final int MOST_VALUES = 100;
  private static final String STAGED = "staged";
  private static final String STORED = "stored";

  @Override
  public Map<String, Bounds> extremes(List<Column> columns) {
    Map<String, Bounds> extremes = new HashMap<>();
    for (int from = 0; from < columns.size(); from += MOST_BOUNDED_COLUMNS) {
      List<Column> some = columns.stream().skip(from).limit(MOST_BOUNDED_COLUMNS).toList();
      String selection =
          some.stream()
              .flatMap(
                  column ->
                      Stream.of("min(", "max(")
                          .map(
                              call ->
                                  dialect()
                                      .text(
                                          call + Quote.identifier(column.name()) + ")",
                                          column.type())))
              .collect(joining(", "));
      List<@Nullable String> values =
          stage
              .session
              .texts("select " + selection + " from " + stage.rowsWithExtremes(some))
              .get(0);
      for (int i = 0; i < some.size(); i++) {
        String lowest = values.get(2 * i);
        if (lowest != null) {
          extremes.put(
              some.get(i).name(), new Bounds(lowest, requireNonNull(values.get(2 * i + 1))));
        }
      }
    }
    return extremes;
  }

  @Override
  public List<Row> staged(Sampling sampling) {
    return staged(sampling, "true");
  }

  @Override
  public List<Row> stagedAfter(Sampling sampling, Column column, LocalDate day) {
    return staged(sampling, value(STAGED, column) + " >= " + startOf(day.plusDays(1), column));
  }

  @Override
  public List<Row> stagedIn(Sampling sampling, PartKey key, List<Part> parts) {
    return staged(
        sampling,
        label(STAGED, key)
            + parts.stream()
                .map(part -> Quote.literal(part.label()))
                .collect(joining(", ", " in (", ")")));
  }

  private List<Row> staged(Sampling sampling, String condition) {
    Conditions conditions = new Conditions(dialect(), sampling.columns());
    String hash =
        "cast("
            + conditions.hash(STAGED, sampling.columns().stream().map(Column::name).toList())
            + " as varchar)";
    return rows(
        sampling,
        stage.stage(),
        STAGED,
        condition,
        hash,
        stage.request.keepsFileColumn() && !write.takesEverything()
            ? "cast(" + Extract.FILE_COLUMN + " as varchar)"
            : "'0'");
  }

  @Override
  public List<Column> storedColumns() {
    List<Column> stored = stage.claim.state().columns();
    if (stored.isEmpty() || !stage.openStoredRows()) {
      return List.of();
    }
    return isReplacedWhole()
        ? stored
        : TableShape.lacking(stage.columns, stage.request.shape().addedTo(stored));
  }

  /** Values that are about to be replaced need not fit their column's new type. */
  private boolean isReplacedWhole() {
    return write instanceof Write.ReplaceTable;
  }

  private String storedRows() {
    return isReplacedWhole() ? stage.table : stage.storedRows();
  }

  @Override
  public List<Row> stored(Sampling sampling) {
    Conditions conditions = stage.conditions();
    // Both sides sample the same keys, and an index finds those few without a scan.
    String keys =
        sampling.oneIn() > 1 && write.joinKey().equals(Optional.of(sampling.by()))
            ? "(select * from %s %s where %s)"
                .formatted(stage.stage(), STAGED, isSampled(STAGED, sampling))
            : stage.stage();
    String condition = conditions.inScope(write, STORED, keys);
    if (write.joinKey().isPresent() && !write.deletes() && !write.deletesWhatIsMissing()) {
      condition += " and " + conditions.hasKeyIn(keys, STORED, write.joinKey().get());
    }
    return rows(sampling, storedRows(), STORED, condition, "''", "'0'");
  }

  /** {@code hash} and {@code file} select those of a row as text. */
  private List<Row> rows(
      Sampling sampling, String from, String alias, String condition, String hash, String file) {
    int width = sampling.columns().size();
    List<String> cells =
        Stream.concat(
                sampling.columns().stream().map(column -> cell(alias, column)),
                Stream.of(hash, file))
            .toList();
    String rest =
        "from %s %s where %s and %s limit %d"
            .formatted(from, alias, isSampled(alias, sampling), condition, sampling.limit());
    return stage.bench.texts(cells, rest).stream()
        .map(
            row ->
                new Row(
                    row.subList(0, width),
                    requireNonNull(row.get(width)),
                    Integer.parseInt(requireNonNullElse(row.get(width + 1), "0"))))
        .toList();
  }

  private String isSampled(String alias, Sampling sampling) {
    if (sampling.oneIn() == 1) {
      return "true";
    }
    // The remainder of an integer costs a fraction of its hash, and neighbours share their pages.
    long oneIn = sampling.oneIn();
    long period = oneIn * NEIGHBOURS / Math.min(NEIGHBOURS, Long.lowestOneBit(oneIn));
    return sampling.columns().stream()
        .filter(column -> column.type().isInteger() && sampling.by().equals(List.of(column.name())))
        .map(column -> "abs(%s %% %d) < %d".formatted(value(alias, column), period, NEIGHBOURS))
        .findFirst()
        .orElseGet(
            () ->
                new Conditions(dialect(), sampling.columns()).hash(alias, sampling.by())
                    + " % "
                    + oneIn
                    + " = 0");
  }

  private String cell(String alias, Column column) {
    String value = value(alias, column);
    return switch (column.type().isWideDecimal() ? ColumnType.Kind.DECIMAL : column.type().kind()) {
      case TEXT -> "substr(" + dialect().text(value, column.type()) + ", 1, " + LONGEST_CELL + ")";
      case JSON, BINARY, NATIVE ->
          "case when %s is not null then cast(%s as varchar) end"
              .formatted(
                  value,
                  new Conditions(dialect(), List.of(column)).hash(alias, List.of(column.name())));
      default -> dialect().text(value, column.type());
    };
  }

  @Override
  public List<Part> changedParts(PartKey key, int fewestRows) {
    Conditions conditions = stage.conditions();
    List<String> loaded = stage.request.shape().loaded();
    String side =
        "select %s as label, count(*) as all_rows, sum(%s) as hashes, %d as is_staged from %s %s where %s group by %s";
    String staged =
        side.formatted(
            label(STAGED, key),
            conditions.hash(STAGED, loaded),
            1,
            stage.stage(),
            STAGED,
            "true",
            grouping(STAGED, key));
    String stored =
        side.formatted(
            label(STORED, key),
            conditions.hash(STORED, loaded),
            0,
            storedRows(),
            STORED,
            conditions.inScope(write, STORED, stage.stage()),
            grouping(STORED, key));
    return stage.session.list(
        """
        select label, staged_rows, stored_rows from (
          select label, sum(all_rows * is_staged) as staged_rows, sum(all_rows * (1 - is_staged)) as stored_rows
          from (%s union all %s) sides group by label
          having max(all_rows) >= %d and (count(*) = 1 or min(hashes) <> max(hashes))) parts
        order by staged_rows - stored_rows, label limit %d
        """
            .formatted(staged, stored, fewestRows, MOST_PARTS),
        row -> new Part(row.getString(1), row.getLong(2), row.getLong(3)));
  }

  private List<String> parts(String alias, PartKey key) {
    return key.columns().stream()
        .map(name -> stage.conditions().comparable(alias, name))
        .map(value -> key.byDay() ? "cast(" + value + " as date)" : value)
        .toList();
  }

  private String grouping(String alias, PartKey key) {
    return String.join(", ", parts(alias, key));
  }

  private String label(String alias, PartKey key) {
    return parts(alias, key).stream()
        .map(part -> "coalesce(cast(" + part + " as varchar), 'NULL')")
        .collect(joining(", ", "concat_ws(', ', ", ")"));
  }

  @Override
  public List<String> commonestStored(Column column) {
    return !storedColumns().contains(column)
        ? List.of()
        : stage.session.list(
            "select %1$s from %2$s %3$s where %4$s is not null group by 1 order by count(*) desc limit %5$d"
                .formatted(
                    cell(STORED, column), storedRows(), STORED, value(STORED, column), MOST_VALUES),
            row -> row.getString(1));
  }

  /** Returns true if the table cannot be read, since then nothing shows a gap. */
  @Override
  public boolean hasStoredBetween(Column column, LocalDate first, LocalDate last) {
    return !storedColumns().contains(column)
        || !stage
            .session
            .list(
                "select 1 from %1$s %2$s where %3$s >= %4$s and %3$s < %5$s limit 1"
                    .formatted(
                        storedRows(),
                        STORED,
                        value(STORED, column),
                        startOf(first, column),
                        startOf(last.plusDays(1), column)),
                row -> true)
            .isEmpty();
  }

  @Override
  public long countStored(List<String> columns) {
    if (storedColumns().isEmpty()) {
      return 0;
    }
    Conditions conditions = stage.conditions();
    String hashes =
        "(select %s as %s from %s %s)"
            .formatted(conditions.hash(STORED, columns), Conditions.HASH, storedRows(), STORED);
    return stage.session.number(
        "select count(*) from %s %s where %s"
            .formatted(
                stage.stage(),
                STAGED,
                conditions.isAmong(hashes, conditions.hash(STAGED, columns))));
  }

  /** Within the years that every engine spells with four digits. */
  private String startOf(LocalDate day, Column column) {
    return stage
        .conditions()
        .literal(
            day.withYear(Math.max(1, Math.min(day.getYear(), 9999))).toString(), column.type());
  }

  private static String value(String alias, Column column) {
    return alias + "." + Quote.identifier(column.name());
  }

  private Dialect dialect() {
    return stage.session.dialect();
  }
}
