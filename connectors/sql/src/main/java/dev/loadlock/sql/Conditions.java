package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.cursor.CursorRange;
import dev.loadlock.core.cursor.CursorValue;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.warehouse.TableKind;
import dev.loadlock.core.write.Scope;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import dev.loadlock.ports.source.Extract;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Spells ranges, slices and keys in SQL, for a table with these columns.
 *
 * @param mayBeNull false of a column in which no staged row is NULL, so that an index can serve it
 */
public record Conditions(Dialect dialect, List<Column> columns, Predicate<String> mayBeNull) {
  static final String FOUND = "found";
  static final String HASH = TableName.RESERVED_PREFIX + "_hash";

  public Conditions(Dialect dialect, List<Column> columns) {
    this(dialect, columns, column -> true);
  }

  public static String list(List<String> names) {
    return names.stream().map(Quote::identifier).collect(joining(", "));
  }

  /** Tests that the rows {@code staged} and {@code other} agree on a key. NULL parts match. */
  public String sameKey(String staged, String other, List<String> key) {
    List<String> parts = new ArrayList<>();
    for (String part : key) {
      parts.add(same(part, comparable(staged, part), comparable(other, part)));
    }
    return String.join(" and ", parts);
  }

  /** Tests that one of these rows has the key of the row called {@code alias}. */
  public String hasKeyIn(String rows, String alias, List<String> key) {
    return some(rows, key.stream().map(part -> match(alias, part)).toList());
  }

  /** A test of one value of the row called {@link #FOUND}. */
  record Match(String value, UnaryOperator<String> test) {}

  Match match(String alias, String part) {
    return new Match(comparable(FOUND, part), found -> same(part, found, comparable(alias, part)));
  }

  /**
   * Tests that one of these rows passes every match. The matches see none of its columns, since
   * Spark would read {@code stored.a} as a field if one were named stored.
   */
  static String some(String rows, List<Match> matches) {
    List<String> parts = RuleViolations.parts(matches.size());
    List<String> values = new ArrayList<>();
    List<String> tests = new ArrayList<>();
    for (int i = 0; i < matches.size(); i++) {
      values.add(matches.get(i).value() + " as " + parts.get(i));
      tests.add(matches.get(i).test().apply(FOUND + "." + parts.get(i)));
    }
    return "exists (select 1 from (select %2$s from %3$s %1$s) %1$s where %4$s)"
        .formatted(FOUND, String.join(", ", values), rows, String.join(" and ", tests));
  }

  private String same(String part, String left, String right) {
    return mayBeNull.test(part) ? dialect.sameOrBothNull(left, right) : left + " = " + right;
  }

  /** Tests that the rows with these two names differ in one of these columns. */
  public String differ(String one, String other, List<String> names) {
    return names.isEmpty()
        ? "false"
        : names.stream()
            .map(name -> exact(one, name) + " is distinct from " + exact(other, name))
            .collect(joining(" or ", "(", ")"));
  }

  String exact(String alias, String column) {
    return dialect.exact(alias + "." + Quote.identifier(column), typeOf(column));
  }

  /** Returns an integer that stands for these values of the row called {@code alias}. */
  public String hash(String alias, List<String> names) {
    return dialect.hash(
        names.stream().map(name -> dialect.hashable(exact(alias, name), typeOf(name))).toList());
  }

  /**
   * Returns all rows of a table that share a key with some staged ones, and perhaps more. To find
   * which of a few staged rows have no partner, PostgreSQL would otherwise hash the whole table.
   */
  String partners(SqlSession session, String table, String stagedRows, List<String> key) {
    int many = 100_000;
    return session.count("(select 1 as one from %s staged limit %d)".formatted(stagedRows, many))
            == many
        ? table
        : "(select * from %s stored where %s)"
            .formatted(table, hasKeyIn(stagedRows, "stored", key));
  }

  /** Tests that one of these rows has this value in its column {@link #HASH}. */
  String isAmong(String hashes, String hash) {
    return dialect.prefersIn()
        ? "(%s in (select %s.%s from %s %2$s))".formatted(hash, FOUND, HASH, hashes)
        : some(hashes, List.of(new Match(FOUND + "." + HASH, found -> found + " = " + hash)));
  }

  /** Returns a select list of these columns of the row called {@code alias}. */
  public static String list(String alias, List<String> names) {
    return names.stream().map(name -> alias + "." + Quote.identifier(name)).collect(joining(", "));
  }

  /** Tests that the row called {@code alias} belongs to a source system. */
  public static String ofSystem(String alias, String system) {
    return alias + "." + TableKind.SOURCE_SYSTEM.name() + " = " + Quote.literal(system);
  }

  /** A column of the row called {@code alias}, in a form that can be tested for equality. */
  public String comparable(String alias, String column) {
    return dialect.comparable(alias + "." + Quote.identifier(column), typeOf(column));
  }

  /** Returns a column in a form that can be sorted. */
  public String ordered(String column) {
    return dialect.ordered(Quote.identifier(column), typeOf(column));
  }

  /** Returns a column of the row called {@code alias} in a form that can be sorted. */
  public String ordered(String alias, String column) {
    return dialect.ordered(alias + "." + Quote.identifier(column), typeOf(column));
  }

  /** Returns a key's parts, to group or partition the rows called {@code alias} by. */
  public String grouping(String alias, List<String> key) {
    return key.stream().map(part -> comparable(alias, part)).collect(joining(", "));
  }

  /** Returns a {@link #grouping} as a select list, under the columns' own names. */
  public String groupedColumns(String alias, List<String> key) {
    return key.stream()
        .map(part -> comparable(alias, part) + " as " + Quote.identifier(part))
        .collect(joining(", "));
  }

  /** Tests that the row is in the range. The test is never NULL, so it can be negated. */
  public String inRange(CursorRange range) {
    return inRange(ordered(range.column()), range);
  }

  /** Tests that the row called {@code alias} of {@code stage} is in the slice. */
  public String inSlice(Slice slice, String stage, String alias) {
    if (slice.range().isEmpty()) {
      return "true";
    }
    CursorRange range = slice.range().get();
    if (slice.keptTogether().isEmpty()) {
      return inRange(range);
    }
    String column = ordered(range.column());
    String highest = "case when count(%s) = count(*) then max(%s) end".formatted(column, column);
    List<String> key = slice.keptTogether();
    return hasKeyIn(
        "(select %s from %s grouped group by %s having %s)"
            .formatted(
                groupedColumns("grouped", key),
                stage,
                grouping("grouped", key),
                inRange(highest, range)),
        alias,
        key);
  }

  /** Tests that the stored row called {@code alias} is in a write's scope. */
  public String inScope(Write write, String alias, String stagedRows) {
    Scope scope = write.scope();
    List<String> parts = new ArrayList<>();
    scope.sourceSystem().ifPresent(system -> parts.add(ofSystem(alias, system)));
    scope.range().ifPresent(range -> parts.add(inRange(range)));
    scope.stagedKey().ifPresent(key -> parts.add(hasKeyIn(stagedRows, alias, key)));
    if (scope.activeOnly()) {
      parts.add(isActive(alias));
    }
    return parts.isEmpty() ? "true" : String.join(" and ", parts);
  }

  /** Tests that a write leaves the stored row called {@code alias} unchanged and active. */
  String survives(Write write, String alias, String stagedRows) {
    String touched =
        switch (write.effects().deletion()) {
          case ALL, NAMED -> inScope(write, alias, stagedRows);
          case MARK_MISSING -> ofItsSystem(write, alias, "true");
          case NONE ->
              ofItsSystem(
                  write,
                  alias,
                  write.updates()
                      ? hasKeyIn(stagedRows, alias, write.joinKey().orElseThrow())
                      : "false");
        };
    // A row that someone added by hand may have no source system.
    return (write.sourceSystem().isPresent()
            ? "not coalesce(" + touched + ", false)"
            : "not " + touched)
        + (write.scope().activeOnly() ? " and " + isActive(alias) : "");
  }

  private static String ofItsSystem(Write write, String alias, String condition) {
    return write.sourceSystem().map(system -> ofSystem(alias, system) + " and ").orElse("")
        + condition;
  }

  private static String isActive(String alias) {
    return "not " + alias + "." + TableKind.IS_DELETED.name();
  }

  private String inRange(String value, CursorRange range) {
    List<String> parts = new ArrayList<>(List.of(value + " is not null"));
    range.from().ifPresent(from -> parts.add(value + " >= " + literal(from, range.column())));
    range.to().ifPresent(to -> parts.add(value + " < " + literal(to, range.column())));
    return "("
        + String.join(" and ", parts)
        + (range.nulls() == CursorRange.Nulls.INSIDE ? " or " + value + " is null" : "")
        + ")";
  }

  private String literal(CursorValue value, String column) {
    return literal(value.text(), typeOf(column));
  }

  /** Returns a literal for a value that has been verified to be of this type. */
  String literal(String value, ColumnType type) {
    // A number is not cast: it may lie beyond the column's type, or between two of its values.
    return CursorValue.isNumeric(type)
        ? value
        : "cast(" + Quote.literal(value) + " as " + dialect.type(type) + ")";
  }

  ColumnType typeOf(String column) {
    return columns.stream()
        .filter(known -> known.name().equals(column))
        .findFirst()
        .map(Column::type)
        .orElse(column.equals(Extract.FILE_COLUMN) ? ColumnType.INTEGER : ColumnType.TEXT);
  }
}
