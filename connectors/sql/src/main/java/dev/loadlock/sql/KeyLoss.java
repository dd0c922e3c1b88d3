package dev.loadlock.sql;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.write.Slice;
import dev.loadlock.core.write.Write;
import java.util.List;
import java.util.stream.IntStream;

/** Counts the keys of a write's scope that are not staged. NULL parts match each other. */
record KeyLoss(SqlStage stage, Write write, List<String> key) {
  /** {@code scope} is how many rows the scope has. */
  Tally tally(long scope) {
    List<String> stored = stage.claim.state().columns().stream().map(Column::name).toList();
    if (scope == 0 || !stored.containsAll(key)) {
      return Tally.ZERO;
    }
    Conditions conditions = stage.conditions();
    // Values that are about to be replaced need not fit their column's new type.
    boolean asStored = write instanceof Write.ReplaceTable;
    String rows =
        "(select * from %s stored where %s)"
            .formatted(
                asStored ? stage.table : stage.storedRows(),
                conditions.inScope(write, "stored", stage.stage()));
    Conditions ofStored =
        asStored ? new Conditions(conditions.dialect(), stage.claim.state().columns()) : conditions;
    List<String> parts = RuleViolations.parts(key.size());
    String keys =
        IntStream.range(0, key.size())
            .mapToObj(i -> ofStored.ordered("stored", key.get(i)) + " as " + parts.get(i))
            .collect(joining(", ", "select distinct ", " from " + rows + " stored"));
    String isStaged =
        Conditions.some(
            stage.stage(), key.stream().map(part -> same(part, conditions, ofStored)).toList());
    Tally lost =
        new MeasureQueries(stage.breaches(Slice.ALL, write))
            .lowest("(%s where not %s)".formatted(keys, isStaged), key.size());
    if (lost.count() == 0) {
      return lost;
    }
    boolean oneToARow =
        key.stream().allMatch(part -> ofStored.typeOf(part).equals(conditions.typeOf(part)))
            && stage.isProvenUnique(rows, new Measure.RepeatedKeys(key, Measure.NullParts.MATCH));
    return new Tally(
        lost.count(), lost.examples(), oneToARow ? scope : stage.count("(" + keys + ")"));
  }

  private static Conditions.Match same(String part, Conditions ofStaged, Conditions ofStored) {
    ColumnType now = ofStaged.typeOf(part);
    ColumnType was = ofStored.typeOf(part);
    if (now.equals(was)) {
      return ofStaged.match("stored", part);
    }
    String column = Quote.identifier(part);
    String common =
        now.isNumber() && was.isNumber()
            ? "cast(%s as decimal(38, " + Math.max(now.scale(), was.scale()) + "))"
            : "cast(%s as varchar)";
    if (now.isMoment() && was.isMoment()) {
      common = "cast(%s as timestamp)";
    }
    String stored = common.formatted("stored." + column);
    return new Conditions.Match(
        common.formatted(column), found -> ofStaged.dialect().sameOrBothNull(found, stored));
  }
}
