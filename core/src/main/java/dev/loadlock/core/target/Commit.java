package dev.loadlock.core.target;

import dev.loadlock.core.gate.Footprint;
import java.util.Optional;

/** One proposed change to a table, made from the state that had {@code generation}. */
public record Commit(
    CommitRecord record,
    long generation,
    Write write,
    Slice slice,
    Checkpoint checkpoint,
    Optional<Footprint> footprint) {
  /** A commit that guards learn nothing from, until the gate has cleared it. */
  public Commit(
      CommitRecord record, long generation, Write write, Slice slice, Checkpoint checkpoint) {
    this(record, generation, write, slice, checkpoint, Optional.empty());
  }

  public Commit leaving(Footprint left) {
    return new Commit(record, generation, write, slice, checkpoint, Optional.of(left));
  }
}
