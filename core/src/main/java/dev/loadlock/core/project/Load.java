package dev.loadlock.core.project;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.source.SourceId;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.TableState;
import dev.loadlock.core.target.Target;

/** A table, with all that it takes to fill it. */
public record Load(
    String name,
    TableName table,
    Source source,
    SourceId sourceId,
    Target target,
    TableSettings settings) {
  public Patience patience(Cancellation cancellation) {
    return new Patience(settings.lockTimeout(), cancellation);
  }

  /** Its table as the target has it now. */
  public TableState describe(Cancellation cancellation) {
    return target.describe(table, patience(cancellation));
  }

  /** Whether another load's tables are in the same place, by whichever connection. */
  public boolean sharesTargetWith(Load other) {
    return target.description().equals(other.target.description());
  }
}
