package dev.loadlock.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.source.Extract;
import dev.loadlock.core.table.TableName;
import dev.loadlock.sql.Conditions;
import dev.loadlock.sql.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Queries that yield a stage's rows, less some. */
final class StageRewrites {
  private static final String OWN = TableName.RESERVED_PREFIX + "_";

  private StageRewrites() {}

  /** Leaves out one staged row for each stored row that agrees with it on these columns. */
  static String withoutStored(String stage, String stored, List<String> identity) {
    String columns = Conditions.list(identity);
    return String.join(
        " ",
        "select staged.* exclude (" + OWN + "copy)",
        "from (select *, row_number() over (partition by "
            + columns
            + ") as "
            + OWN
            + "copy from "
            + stage
            + ") staged",
        "left join (select "
            + columns
            + ", count(*) as "
            + OWN
            + "copies from "
            + stored
            + " group by "
            + columns
            + ") stored",
        "on " + Conditions.sameKey("staged", "stored", identity),
        "where " + OWN + "copy > coalesce(" + OWN + "copies, 0)");
  }

  /**
   * Keeps each key's rows that come last in {@code order}. Where their file lacks a column, they
   * get its newest value from another file, else from {@code stored}.
   */
  static String newest(
      String stage,
      String stored,
      List<String> key,
      List<String> order,
      Map<String, Set<Integer>> absentFrom) {
    String byKey = "partition by " + Conditions.list(key);
    String newestFirst =
        order.stream()
            .map(name -> Quote.identifier(name) + " desc nulls last")
            .collect(joining(", "));
    String newest =
        " from " + stage + " qualify rank() over (" + byKey + " order by " + newestFirst + ") = 1";
    if (absentFrom.isEmpty()) {
      return "select *" + newest;
    }
    List<String> stagedValues = new ArrayList<>();
    List<String> storedValues = new ArrayList<>();
    List<String> choices = new ArrayList<>();
    List<String> helpers = new ArrayList<>();
    absentFrom.forEach(
        (name, files) -> {
          String column = Quote.identifier(name);
          String absent =
              files.stream()
                  .map(String::valueOf)
                  .collect(joining(", ", Extract.FILE_COLUMN + " in (", ")"));
          String lacked = OWN + "lacked_" + choices.size();
          String value = OWN + "value_" + choices.size();
          helpers.addAll(List.of(lacked, value));
          stagedValues.add("bool_and(%s) over (%s) as %s".formatted(absent, byKey, lacked));
          stagedValues.add(
              "first_value(%s) over (%s order by %s, %s) as %s"
                  .formatted(column, byKey, absent, newestFirst, value));
          storedValues.add("any_value(%s) as %s".formatted(column, column));
          choices.add(
              "case when %s then stored.%s else %s end as %s"
                  .formatted(lacked, column, value, column));
        });
    return String.join(
        " ",
        "select staged.* exclude ("
            + String.join(", ", helpers)
            + ") replace ("
            + String.join(", ", choices)
            + ")",
        "from (select *, " + String.join(", ", stagedValues) + newest + ") staged",
        "left join (select " + Conditions.list(key) + ", " + String.join(", ", storedValues),
        "from " + stored + " group by " + Conditions.list(key) + ") stored",
        "on " + Conditions.sameKey("staged", "stored", key));
  }
}
