package dev.loadlock.core.gate;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A load's checks.
 *
 * @param warnOnly the names of those whose failure is only a warning
 */
public record Checks(List<Check> all, Set<String> warnOnly) {
  public static final Checks NONE = new Checks(List.of(), Set.of());

  /** The same checks, with their columns as the table names them. */
  public Checks withColumns(UnaryOperator<String> tableName) {
    return new Checks(all.stream().map(check -> check.withColumns(tableName)).toList(), warnOnly);
  }

  public Set<Measure> measures() {
    Set<Measure> measures = new LinkedHashSet<>();
    all.forEach(check -> measures.addAll(check.measures()));
    return measures;
  }
}
