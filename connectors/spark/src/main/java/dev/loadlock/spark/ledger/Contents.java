package dev.loadlock.spark.ledger;

import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.text.Packer;
import dev.loadlock.core.text.Unpacker;
import dev.loadlock.sql.Packing;
import java.util.Map;
import java.util.Optional;

/** What a run changes besides rows and columns, and undo puts back. */
public record Contents(Map<String, ColumnOrigin> origins, Checkpoint checkpoint) {
  public static final Contents NONE =
      new Contents(Map.of(), new Checkpoint(Optional.empty(), Map.of()));

  void pack(Packer out) {
    Packing.packOrigins(out, origins);
    Packing.pack(out, checkpoint);
  }

  static Contents unpack(Unpacker in) {
    return new Contents(Packing.origins(in), Packing.checkpoint(in));
  }
}
