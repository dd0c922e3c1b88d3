package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Takes the gate's measures of some rows. Counts of rows share one scan. */
public record Tallies(SqlSession session, Conditions conditions, String rows) {
  /** What one look at the rows found. */
  public record Result(long rows, Map<Measure, Tally> tallies) {}

  /**
   * Measures the rows.
   *
   * @param provenUnique an engine's quicker way to tell that a key does not repeat
   */
  public Result take(Set<Measure> measures, Predicate<Measure.RepeatedKeys> provenUnique) {
    List<Measure.MissingValues> perRow = new ArrayList<>();
    Map<Measure, Tally> tallies = new HashMap<>();
    for (Measure measure : measures) {
      if (measure instanceof Measure.MissingValues missing) {
        perRow.add(missing);
      } else if (measure instanceof Measure.RepeatedKeys keys) {
        tallies.put(keys, provenUnique.test(keys) ? Tally.ZERO : repeats(keys));
      }
    }
    String counts =
        perRow.stream()
            .map(missing -> ", count(" + Quote.identifier(missing.column()) + ")")
            .collect(joining());
    return session
        .list(
            "select count(*)" + counts + " from " + rows + " measured",
            row -> {
              long all = row.getLong(1);
              for (int i = 0; i < perRow.size(); i++) {
                tallies.put(perRow.get(i), new Tally(all - row.getLong(i + 2), List.of()));
              }
              return new Result(all, tallies);
            })
        .get(0);
  }

  private Tally repeats(Measure.RepeatedKeys measure) {
    List<String> parts =
        IntStream.range(0, measure.columns().size()).mapToObj(i -> "part_" + i).toList();
    String values =
        IntStream.range(0, parts.size())
            .mapToObj(i -> conditions.ordered(measure.columns().get(i)) + " as " + parts.get(i))
            .collect(joining(", "));
    String counted =
        measure.nullParts() == Measure.NullParts.MATCH
            ? "true"
            : parts.stream().map(part -> part + " is not null").collect(joining(" and "));
    String key = parts.stream().map(part -> "keyed." + part).collect(joining(", "));
    List<Tally> lowest =
        session.list(
            "select count(*) over (), %s from (select %s from %s measured) keyed where %s group by %s having count(*) > 1 order by %s limit %d"
                .formatted(
                    parts.stream()
                        .map(part -> "cast(" + part + " as varchar)")
                        .collect(joining(", ")),
                    values,
                    rows,
                    counted,
                    key,
                    key,
                    Measure.EXAMPLES),
            row -> {
              List<String> example = new ArrayList<>();
              for (int i = 0; i < parts.size(); i++) {
                example.add(Objects.requireNonNullElse(row.getString(i + 2), "NULL"));
              }
              return new Tally(row.getLong(1), List.of(example));
            });
    return lowest.isEmpty()
        ? Tally.ZERO
        : new Tally(
            lowest.get(0).count(),
            session.showValues()
                ? lowest.stream().map(one -> one.examples().get(0)).toList()
                : List.of());
  }
}
