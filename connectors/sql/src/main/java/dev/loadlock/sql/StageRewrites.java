package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.source.Extract;
import dev.loadlock.core.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Queries that yield a stage's rows, less some. {@code columns} are all of the stage's. */
record StageRewrites(Conditions conditions, String stage, List<String> columns) {
  private static final String OWN = TableName.RESERVED_PREFIX + "_";
  private static final String COPY = OWN + "copy";
  private static final String COPIES = OWN + "copies";
  private static final String RANK = OWN + "rank";

  /**
   * Leaves out one staged row of each file for each stored row that agrees with it on these
   * columns.
   */
  String withoutStored(String stored, List<String> identity) {
    String grouping = conditions.grouping("grouped", identity);
    return String.join(
        " ",
        "select " + selection(Map.of()),
        "from (select *, row_number() over (partition by %s) as %s from %s grouped) staged"
            .formatted(
                columns.contains(Extract.FILE_COLUMN)
                    ? grouping + ", " + Extract.FILE_COLUMN
                    : grouping,
                COPY,
                stage),
        "left join (select %s, count(*) as %s from %s grouped group by %s) stored"
            .formatted(conditions.groupedColumns("grouped", identity), COPIES, stored, grouping),
        "on " + conditions.sameKey("staged", "stored", identity),
        "where %s > coalesce(%s, 0)".formatted(COPY, COPIES));
  }

  /**
   * Keeps each key's rows that come last in {@code order}. Where their file lacks a column, they
   * get its newest value from another file, else from {@code stored}.
   */
  String newest(
      String stored, List<String> key, List<String> order, Map<String, Set<Integer>> absentFrom) {
    String grouping = conditions.grouping("grouped", key);
    String newestFirst =
        order.stream()
            .map(name -> conditions.ordered(name) + " desc nulls last")
            .collect(joining(", "));
    List<String> windows = new ArrayList<>();
    windows.add(
        "rank() over (partition by %s order by %s) as %s".formatted(grouping, newestFirst, RANK));
    Map<String, String> choices = new HashMap<>();
    absentFrom.forEach(
        (name, files) -> {
          String column = Quote.identifier(name);
          String absent =
              files.stream()
                  .map(String::valueOf)
                  .collect(joining(", ", Extract.FILE_COLUMN + " in (", ")"));
          String lacked = OWN + "lacked_" + choices.size();
          String value = OWN + "value_" + choices.size();
          windows.add(
              "bool_and(%s) over (partition by %s) as %s".formatted(absent, grouping, lacked));
          windows.add(
              "first_value(%s) over (partition by %s order by %s, %s) as %s"
                  .formatted(column, grouping, absent, newestFirst, value));
          choices.put(
              name,
              "case when %s then stored.%s else %s end as %s"
                  .formatted(lacked, column, value, column));
        });
    String storedValues =
        absentFrom.isEmpty()
            ? ""
            : " left join (select distinct on (%s) %s, %s from %s grouped) stored on %s"
                .formatted(
                    grouping,
                    conditions.groupedColumns("grouped", key),
                    Conditions.list(List.copyOf(absentFrom.keySet())),
                    stored,
                    conditions.sameKey("staged", "stored", key));
    return "select %s from (select *, %s from %s grouped) staged%s where %s = 1"
        .formatted(selection(choices), String.join(", ", windows), stage, storedValues, RANK);
  }

  private String selection(Map<String, String> replaced) {
    return columns.stream()
        .map(name -> replaced.getOrDefault(name, "staged." + Quote.identifier(name)))
        .collect(joining(", "));
  }
}
