package dev.loadlock.spark.source.tables;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A table of hard values.
 *
 * @param lines each a column's declared type, its type on Spark and its values, with {@code ¦}
 *     between them
 */
record Samples(List<List<String>> lines) {
  static Samples of(String text) {
    return new Samples(text.lines().map(line -> List.of(line.split(" *¦ ?", -1))).toList());
  }

  /** Makes {@code t}, with {@code id} first and then {@code c<line>}. Its last row is all NULL. */
  String script(UnaryOperator<String> literal) {
    int rows = lines.stream().mapToInt(List::size).max().orElseThrow() - 1;
    return IntStream.range(0, lines.size())
            .mapToObj(i -> "c" + i + " " + lines.get(i).get(0))
            .collect(joining(", ", "create table t (id int, ", "); "))
        + IntStream.range(0, rows)
            .mapToObj(
                row ->
                    lines.stream()
                        .map(
                            line ->
                                row + 2 < line.size() ? literal.apply(line.get(row + 2)) : "null")
                        .collect(joining(", ", "(" + row + ", ", ")")))
            .collect(joining(", ", "insert into t values ", ""));
  }

  List<String> types() {
    return lines.stream().map(line -> line.get(1)).toList();
  }

  /** The position in a row of the first column that is declared so. */
  int column(String declared) {
    return lines.stream().map(line -> line.get(0)).toList().indexOf(declared) + 1;
  }
}
