package dev.loadlock.jdbc;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.jdbc.reading.JdbcSnapshot;
import dev.loadlock.jdbc.reading.JdbcValueCensus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which columns of a SQLite table hold only what they declare, in one scan for all and
 * one more for their text. The values of the others must be fetched one column at a time.
 */
final class SqliteCensus {
  // A function takes at most 127 arguments.
  private static final int COLUMNS_PER_SCAN = 100;

  private final List<SqliteField> fields = new ArrayList<>();
  private final Map<String, Optional<JdbcValueCensus>> taken = new HashMap<>();

  SqliteField add(SqliteField field) {
    if (field.promise().isPresent()) {
      fields.add(field);
    }
    return field;
  }

  /** Returns empty unless all of a column's values are what it declares. */
  Optional<JdbcValueCensus> of(SqliteField field, JdbcSnapshot rows) {
    int position = fields.indexOf(field);
    if (position >= 0 && !taken.containsKey(field.name())) {
      List<SqliteField> neighbours =
          fields.stream()
              .skip(position - position % COLUMNS_PER_SCAN)
              .limit(COLUMNS_PER_SCAN)
              .toList();
      neighbours.forEach(neighbour -> taken.put(neighbour.name(), Optional.empty()));
      try {
        take(neighbours, rows);
      } catch (RunFailure e) {
        // A column that cannot be computed may be one that is not loaded. If it is, it fails again.
        if (e.kind() != RunFailure.Kind.PERMANENT) {
          throw e;
        }
      }
    }
    return taken.getOrDefault(field.name(), Optional.empty());
  }

  private void take(List<SqliteField> some, JdbcSnapshot rows) {
    List<@Nullable Object> found =
        rows.aggregate(some.stream().map(SqliteCensus::tally).toArray(String[]::new));
    List<SqliteField> texts = some.stream().filter(SqliteField::isPlainText).toList();
    boolean isUtf8 =
        texts.isEmpty()
            || rows.isAlwaysUtf8(
                texts.stream()
                    .map(SqliteField::sql)
                    .collect(joining(", ", "concat_ws(' ', ", ")")));
    for (int i = 0; i < some.size(); i++) {
      SqliteField field = some.get(i);
      Object isAsDeclared = found.get(i);
      if (!Objects.equals(isAsDeclared, 0) && (isUtf8 || !field.isPlainText())) {
        JdbcValueCensus census = new JdbcValueCensus();
        if (isAsDeclared != null) {
          census.add(field.promise().orElseThrow().example());
        }
        taken.put(field.name(), Optional.of(census));
      }
    }
  }

  /** Yields 1 if all of a column's values are as declared, 0 if not, and NULL if it has none. */
  private static String tally(SqliteField field) {
    return "min(case when %s then 1 when typeof(%s) <> 'null' then 0 end)"
        .formatted(field.promise().orElseThrow().test(), field.sql());
  }
}
