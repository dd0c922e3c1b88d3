package dev.loadlock.core.drift;

import dev.loadlock.core.rule.Rule;
import java.util.List;
import java.util.Set;

/**
 * A rule that stops a delivery which is unlike the earlier ones. A person can accept that for one
 * run.
 */
public abstract class DriftRule {
  private final Rule rule;
  private final Set<DriftInput> needs;
  private final List<Metric<ColumnEvidence>> columnMetrics;
  private final List<Metric<Delivery>> rowMetrics;

  /**
   * The metrics are what each published run is to teach it: of each column, and of the delivery as
   * a whole.
   */
  protected DriftRule(
      Rule rule,
      Set<DriftInput> needs,
      List<Metric<ColumnEvidence>> columnMetrics,
      List<Metric<Delivery>> rowMetrics) {
    this.rule = rule;
    this.needs = needs;
    this.columnMetrics = columnMetrics;
    this.rowMetrics = rowMetrics;
  }

  public abstract List<Deviation> judge(Delivery delivery);

  public final Rule rule() {
    return rule;
  }

  final Set<DriftInput> needs() {
    return needs;
  }

  final List<Metric<ColumnEvidence>> columnMetrics() {
    return columnMetrics;
  }

  final List<Metric<Delivery>> rowMetrics() {
    return rowMetrics;
  }

  /** Whether what this rule sees could also be the cause of what a later one sees there. */
  protected boolean explains(DriftRule later) {
    return true;
  }
}
