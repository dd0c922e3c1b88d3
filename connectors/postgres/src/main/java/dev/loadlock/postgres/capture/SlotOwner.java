package dev.loadlock.postgres.capture;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.postgres.capture.SlotMarks.SlotMark;
import dev.loadlock.sql.Quote;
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
    return objection(Optional.empty()).isEmpty();
  }

  /** Fails unless {@link #isProject}. {@code stored} is the position of the table that asks. */
  void verify(Optional<Position> stored) {
    Optional<String> objection = objection(stored);
    if (objection.isPresent()) {
      throw new RunFailure(Words.printable(objection.get()));
    }
  }

  /** Acts as {@link #verify}, and marks a slot that exists for any database that it lacks. */
  void claim(Optional<Position> stored) {
    verify(stored);
    if (slot.confirmed().isPresent() && !unmarked().isEmpty()) {
      alone(
          () -> {
            verify(stored);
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
          verify(Optional.empty());
          // These have outlasted their slot.
          for (SlotMark stale : foreign(marks().all())) {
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

  private Optional<String> objection(Optional<Position> stored) {
    if (slot.confirmed().isEmpty()) {
      return Optional.empty();
    }
    List<SlotMark> marks = marks().all();
    List<SlotMark> foreign = foreign(marks);
    if (!foreign.isEmpty()) {
      return Optional.of(
          "The slot %s at %s is loaded into %s, which this environment does not fill from it.%s If that database has moved here or is no longer loaded, run in the source: %s"
              .formatted(
                  slot.name(),
                  stream.endpoint().description(),
                  foreign.stream().map(SlotMark::place).collect(joining(" and ")),
                  FIX,
                  foreign.stream().map(SlotMark::removal).collect(joining("; "))));
    }
    // One from an older release, or made by hand, belongs to whoever can go on from it.
    return !marks.isEmpty() || isFollowed(stored)
        ? Optional.empty()
        : Optional.of(
            "The slot %s exists at %s, and no table of this environment can go on from it, so another may be reading it.%s If nothing reads it, run in the source: select pg_drop_replication_slot(%s)"
                .formatted(
                    slot.name(), stream.endpoint().description(), FIX, Quote.literal(slot.name())));
  }

  private boolean isFollowed(Optional<Position> stored) {
    return stored.filter(position -> slot.gapAt(position).isEmpty()).isPresent()
        || stream.readers().positions(stream, slot.session().cancellation()).stream()
            .anyMatch(position -> slot.gapAt(Position.parse(position)).isEmpty());
  }

  private List<SlotMark> foreign(List<SlotMark> marks) {
    Set<String> own = stream.readers().places(stream);
    return marks.stream().filter(mark -> !own.contains(mark.place())).toList();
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
