package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.write.Write;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The rows of a table that a commit wrote, or that held rows would replace.
 *
 * @param columns the table's, at the time
 * @param write whose scope they are
 * @param keys the quoted name of the table of their keys, if {@code write} has any
 */
record Region(
    Workbench bench, TableName table, List<Column> columns, Write write, Optional<String> keys) {
  /** Returns the whole table, or all that a write's source system has in it. */
  static Write everythingOf(Write write) {
    return write
        .sourceSystem()
        .<Write>map(system -> new Write.ReplaceSystem(system, Optional.empty()))
        .orElseGet(Write.ReplaceTable::new);
  }

  Conditions conditions() {
    return new Conditions(bench.session().dialect(), columns);
  }

  /** Tests that the row called {@code stored} is in the region. */
  String condition() {
    return condition(conditions());
  }

  String condition(Conditions conditions) {
    return write
        .joinKey()
        .map(key -> conditions.inScope(new Write.ReplaceKeys(key), "stored", keys.orElseThrow()))
        .orElseGet(() -> conditions.inScope(write, "stored", ""));
  }

  /** Tests that the row called {@code stored} is outside the region. */
  String outside() {
    return conditions().survives(write, "stored", keys.orElse(""));
  }

  /** Returns whether the table still has these columns. It may have gained others. */
  boolean fits() {
    return bench.columnsOf(table).containsAll(columns);
  }

  /** Returns a value that changes with any of its cells, even in a column that came later. */
  String fingerprint() {
    return columns.isEmpty()
        ? ""
        : fingerprintIn(bench.session().dialect().table(table), bench.columnsOf(table));
  }

  /** Returns the fingerprint that it would have if the table had these rows and columns. */
  String fingerprintIn(String rows, List<Column> all) {
    return fingerprint(
        rows, conditions(), all.stream().filter(column -> !columns.contains(column)).toList());
  }

  /** Returns the fingerprint of a table that has exactly these columns. */
  String fingerprint(Conditions conditions) {
    return fingerprint(bench.session().dialect().table(table), conditions, List.of());
  }

  String fingerprint(String rows, Conditions conditions, List<Column> later) {

    return bench
        .session()
        .list(
            "select count(*), cast(coalesce(sum(%s), 0) as varchar), 0%s from %s stored where %s"
                .formatted(
                    conditions.hash("stored", columns.stream().map(Column::name).toList()),
                    later.stream()
                        .map(column -> " + count(" + Quote.identifier(column.name()) + ")")
                        .collect(joining()),
                    rows,
                    condition(conditions)),
            row -> fingerprintOf(row.getLong(1), row.getString(2), row.getLong(3)))
        .get(0);
  }

  static String fingerprintOf(long rows, String sumOfHashes, long valuesInLaterColumns) {
    return rows + " " + sumOfHashes + " " + valuesInLaterColumns;
  }

  /** Returns the fingerprint that is left of the whole once the rows of a part are gone. */
  static String without(String whole, String part) {
    String[] all = whole.split(" ", -1);
    String[] gone = part.split(" ", -1);
    return IntStream.range(0, gone.length)
        .mapToObj(i -> new BigInteger(all[i]).subtract(new BigInteger(gone[i])).toString())
        .collect(joining(" "));
  }

  boolean has(String fingerprint) {
    return fits() && fingerprint().equals(fingerprint);
  }
}
