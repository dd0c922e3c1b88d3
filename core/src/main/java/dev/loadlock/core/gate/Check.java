package dev.loadlock.core.gate;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A rule about the staged rows. It is never skipped. */
public sealed interface Check {
  /** Its key in {@code checks}. */
  String name();

  /** Its value in {@code checks}. */
  Object value();

  /** {@code unique (id, region)}. */
  default String describe() {
    return name()
        + " "
        + (value() instanceof List<?> list
            ? list.stream().map(Object::toString).collect(joining(", ", "(", ")"))
            : value());
  }

  /** What is wrong, if anything is. */
  Optional<String> judge(Measures batch);

  default List<Measure> measures() {
    return List.of();
  }

  /** The same check, with its columns as the table names them. */
  default Check withColumns(UnaryOperator<String> tableName) {
    return this;
  }

  /** Each combination of these columns occurs once. A row with a NULL in one is left out. */
  record Unique(List<String> columns) implements Check {
    @Override
    public String name() {
      return "unique";
    }

    @Override
    public Object value() {
      return columns;
    }

    @Override
    public List<Measure> measures() {
      return List.of(new Measure.RepeatedKeys(columns, Measure.NullParts.LEFT_OUT));
    }

    @Override
    public Optional<String> judge(Measures batch) {
      Tally repeats = batch.of(measures().get(0));
      return repeats.count() > 0 ? Optional.of(repeats.describeRepeats(columns)) : Optional.empty();
    }

    @Override
    public Check withColumns(UnaryOperator<String> tableName) {
      return new Unique(columns.stream().map(tableName).distinct().toList());
    }
  }

  /** Every row has a value in each of these columns. */
  record NotNull(List<String> columns) implements Check {
    @Override
    public String name() {
      return "not_null";
    }

    @Override
    public Object value() {
      return columns;
    }

    @Override
    public List<Measure> measures() {
      return columns.stream().<Measure>map(Measure.MissingValues::new).toList();
    }

    @Override
    public Optional<String> judge(Measures batch) {
      List<String> gaps = new ArrayList<>();
      for (String column : columns) {
        long missing = batch.of(new Measure.MissingValues(column)).count();
        if (missing > 0) {
          gaps.add(
              column
                  + " is NULL in "
                  + Words.number(missing)
                  + " of "
                  + Words.count(batch.staged(), "row"));
        }
      }
      return gaps.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", gaps));
    }

    @Override
    public Check withColumns(UnaryOperator<String> tableName) {
      return new NotNull(columns.stream().map(tableName).distinct().toList());
    }
  }

  /** At least this many rows are staged. */
  record MinRows(long minimum) implements Check {
    @Override
    public String name() {
      return "min_rows";
    }

    @Override
    public Object value() {
      return minimum;
    }

    @Override
    public Optional<String> judge(Measures batch) {
      return batch.staged() < minimum
          ? Optional.of(
              Words.count(batch.staged(), "row")
                  + " staged; the minimum is "
                  + Words.number(minimum))
          : Optional.empty();
    }
  }

  /** The table shrinks by no more than this share. */
  record MaxRowDrop(Percent limit) implements Check {
    @Override
    public String name() {
      return "max_row_drop";
    }

    @Override
    public Object value() {
      return limit.toString();
    }

    @Override
    public Optional<String> judge(Measures batch) {
      if (!limit.isExceededBy(batch.shrinkage(), batch.scope())) {
        return Optional.empty();
      }
      return Optional.of(
          "%s staged against %s in the table, a drop of %s (%s)"
              .formatted(
                  Words.count(batch.staged(), "row"),
                  Words.number(batch.scope()),
                  Words.number(batch.shrinkage()),
                  limit.describeExcess(batch.shrinkage(), batch.scope())));
    }
  }
}
