package dev.loadlock.spark.ledger;

import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.target.StateDocument;
import dev.loadlock.core.text.Packer;
import dev.loadlock.core.text.Unpacker;
import dev.loadlock.sql.Packing;
import java.util.Map;

/**
 * What a run changes besides rows and columns, and undo puts back.
 *
 * @param isAdrift whether what has been loaded cannot be told, so that only a full load is safe
 */
public record Contents(Map<String, ColumnOrigin> origins, Checkpoint checkpoint, boolean isAdrift) {
  public static final Contents NONE = new Contents(Map.of(), Checkpoint.NONE, false);

  /** Of a table whose rows may be any part of these. */
  Contents doubted() {
    return new Contents(origins, NONE.checkpoint, isAdrift || checkpoint.remembersRows());
  }

  public Contents with(Checkpoint other) {
    return new Contents(origins, other, isAdrift);
  }

  void pack(Packer out) {
    Packing.pack(out, new StateDocument(origins, checkpoint));
    out.value(isAdrift);
  }

  static Contents unpack(Unpacker in) {
    StateDocument state = Packing.state(in);
    return new Contents(state.origins(), state.checkpoint(), in.flag());
  }
}
