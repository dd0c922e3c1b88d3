package dev.loadlock.sql;

import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.warehouse.TableKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A stage's write to a dimension, or by a fact's diff pattern: its changes, surrogate keys and
 * history.
 */
final class Reconciliation {
  private final Workbench bench;
  private final ClaimedTable claim;
  private final TableShape shape;
  private final Write.Reconcile write;
  private final Ledger.Dimension remembered;
  private final long lastKey;
  private final Changes changes;

  Reconciliation(
      Workbench bench,
      ClaimedTable claim,
      TableShape shape,
      Write.Reconcile write,
      String staged,
      String stored,
      Optional<String> spared) {
    this.bench = bench;
    this.claim = claim;
    this.shape = shape;
    this.write = write;
    boolean isFact = write.kind() == TableKind.FACT;
    remembered =
        isFact ? Ledger.Dimension.NEW : new Ledger(bench.session()).dimension(claim.ledgerName());
    // A key that was purged or undone is never given out again, since facts may still hold it.
    lastKey =
        isFact
            ? 0
            : Math.max(
                remembered.lastKey(),
                bench
                    .session()
                    .number(
                        "select coalesce(max(%s), 0) from %s stored"
                            .formatted(TableKind.KEY.name(), stored)));
    changes = Changes.find(bench, write, shape, staged, stored, spared, lastKey);
  }

  Changes changes() {
    return changes;
  }

  /** Call it in the commit's transaction, once the table has its rows. */
  void finish(Instant now) {
    if (write.kind() == TableKind.FACT) {
      return;
    }
    boolean keepsHistory = write.kind() == TableKind.DIMENSION_WITH_HISTORY;
    // Undo knows a commit's versions by their time, and another machine's clock may be ahead.
    Instant at =
        Collections.max(
            List.of(
                now.truncatedTo(ChronoUnit.MICROS),
                remembered.lastVersionAt().plus(1, ChronoUnit.MICROS)));
    if (keepsHistory) {
      History history = new History(bench, claim.table(), shape.columns(), at);
      boolean existed = history.prepare();
      if (claim.state().exists() ? existed && remembered.hasHistory() : !existed) {
        history.record(changes, shape.loaded());
      } else {
        history.catchUp();
      }
    }
    Ledger.Dimension after =
        new Ledger.Dimension(
            lastKey + changes.delta().added(),
            keepsHistory,
            keepsHistory ? at : remembered.lastVersionAt());
    if (!after.equals(remembered)) {
      new Ledger(bench.session()).remember(claim.ledgerName(), after);
    }
  }
}
