package dev.loadlock.postgres.capture;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.postgres.capture.SlotMarks.SlotMark;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Keeps a slot to the environment that loads from it. A slot has one position, so a second reader
 * would let the server forget changes that the first has yet to load.
 */
record SlotOwner(PostgresStream stream, ReplicationSlot slot) {
  private static final String FIX =
      " Two environments or projects cannot share a slot, since each would discard changes that the other needs. Set slot and publication to other names here, such as slot = \"${ENV:SLOT}\".";

  /** Returns whether the slot is this project's in this environment, or free for it to take. */
  boolean isProject() {
    return objection().isEmpty();
  }

  /** Fails unless {@link #isProject}. */
  void verify() {
    Optional<String> objection = objection();
    if (objection.isPresent()) {
      throw new RunFailure(Words.printable(objection.get()));
    }
  }

  /** Acts as {@link #verify}, and marks a slot that exists for any database that it lacks. */
  void claim() {
    verify();
    if (slot.confirmed().isPresent() && !unmarked().isEmpty()) {
      alone(
          () -> {
            verify();
            mark();
            return true;
          });
    }
  }

  /**
   * Acts as {@link ReplicationSlot#holdForSnapshot}, and no slot is ever seen without its marks.
   */
  boolean holdForSnapshot() {
    return alone(
        () -> {
          verify();
          // These have outlasted their slot.
          for (SlotMark stale : foreign()) {
            Prerequisites.require(
                marks().remove(stale),
                "The name of the slot %s is still reserved for %s, by another role. Set slot to another name, or have that role run in the source: %s",
                slot.name(),
                stale.place(),
                stale.removal());
          }
          mark();
          return slot.holdForSnapshot();
        });
  }

  /** Drops the slot with its marks, and returns whether there was one. Verify it first. */
  boolean drop() {
    return alone(
        () -> {
          boolean existed = slot.drop();
          marks().all().forEach(marks()::remove);
          return existed;
        });
  }

  /** A slot without marks was made by hand or by an older release, and is free to take. */
  private Optional<String> objection() {
    List<SlotMark> foreign = slot.confirmed().isEmpty() ? List.of() : foreign();
    if (foreign.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "The slot %s at %s is loaded into %s, which this environment does not fill from it.%s If that database has moved here or is no longer loaded, run in the source: %s"
            .formatted(
                slot.name(),
                stream.endpoint().description(),
                foreign.stream().map(SlotMark::place).collect(joining(" and ")),
                FIX,
                foreign.stream().map(SlotMark::removal).collect(joining("; "))));
  }

  private List<SlotMark> foreign() {
    Set<String> own = stream.readers().places(stream);
    return marks().all().stream().filter(mark -> !own.contains(mark.place())).toList();
  }

  private List<String> unmarked() {
    List<String> marked = marks().all().stream().map(SlotMark::place).toList();
    return stream.readers().places(stream).stream()
        .filter(place -> !marked.contains(place))
        .toList();
  }

  private void mark() {
    unmarked().forEach(marks()::add);
  }

  private SlotMarks marks() {
    return new SlotMarks(slot);
  }

  /** If the work fails, the lock goes with the session, which every caller then closes. */
  private boolean alone(Supplier<Boolean> work) {
    String key = "(" + ~slot.lockKey() + ")";
    slot.await(() -> slot.session().holds("pg_try_advisory_lock" + key));
    boolean result = work.get();
    slot.session().execute("select pg_advisory_unlock" + key);
    return result;
  }
}
