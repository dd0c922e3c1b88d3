package dev.loadlock.spark.ledger;

import dev.loadlock.core.checkpoint.Checkpoint;
import dev.loadlock.core.checkpoint.StateDocument;
import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.sql.Packing;
import java.util.Map;

/**
 * What a run changes besides rows and columns, and undo puts back.
 *
 * @param isAdrift whether what has been loaded cannot be told, so that only a full load is safe
 */
public record LedgerContents(
    Map<String, ColumnOrigin> origins, Checkpoint checkpoint, boolean isAdrift) {
  public static final LedgerContents NONE = new LedgerContents(Map.of(), Checkpoint.NONE, false);

  /** Of a table whose rows may be any part of these. */
  LedgerContents doubted() {
    return new LedgerContents(origins, NONE.checkpoint, isAdrift || checkpoint.remembersRows());
  }

  public LedgerContents with(Checkpoint other) {
    return new LedgerContents(origins, other, isAdrift);
  }

  void pack(Packer out) {
    Packing.pack(out, new StateDocument(origins, checkpoint));
    out.value(isAdrift);
  }

  static LedgerContents unpack(Unpacker in) {
    StateDocument state = Packing.state(in);
    return new LedgerContents(state.origins(), state.checkpoint(), in.flag());
  }
}
