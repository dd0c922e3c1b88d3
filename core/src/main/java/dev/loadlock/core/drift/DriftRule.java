package dev.loadlock.core.drift;

import dev.loadlock.core.gate.Rule;
import java.util.List;
import java.util.Set;

/**
 * A rule that stops a delivery which is unlike the earlier ones. A person can accept that for one
 * run.
 */
public interface DriftRule {
  Rule rule();

  default Set<Need> needs() {
    return Set.of();
  }

  /** What each published run is to teach it of each column. */
  default List<Metric<ColumnEvidence>> columnMetrics() {
    return List.of();
  }

  /** The same, of the delivery as a whole. */
  default List<Metric<Delivery>> rowMetrics() {
    return List.of();
  }

  List<Deviation> judge(Delivery delivery);
}
