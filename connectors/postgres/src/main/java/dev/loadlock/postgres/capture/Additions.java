package dev.loadlock.postgres.capture;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.targets.LockWait;
import dev.loadlock.postgres.source.SourceSession;
import java.time.Duration;
import java.util.Optional;

/** What one run has added to the source, so that it can be taken back if the run fails. */
final class Additions {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final PostgresStream stream;
  private boolean isPublished;
  private Optional<TableDefinition> watched = Optional.empty();
  private boolean createdSlot;

  Additions(PostgresStream stream) {
    this.stream = stream;
  }

  /** Notes a table that an earlier run published, as an ALTER may have made that unsafe since. */
  void watch(TableDefinition table) {
    watched = Optional.of(table);
  }

  void makeFor(TableDefinition table, ReplicationSlot slot) {
    isPublished = new Publication(slot.session(), stream.publication(), table).include(slot.name());
    createdSlot = new SlotOwner(stream, slot).holdForSnapshot();
  }

  /** Uses a new session, since the run's may have been stopped. Close the run's first. */
  void takeBack() {
    if (watched.isEmpty()) {
      return;
    }
    try (SourceSession session = stream.open(new LockWait(PATIENCE, new Cancellation()))) {
      ReplicationSlot slot = new ReplicationSlot(session, stream.slot());
      Publication publication = new Publication(session, stream.publication(), watched.get());
      if (!isPublished && !publication.breaksWriters(slot.name())) {
        return;
      }
      boolean wasLast = publication.exclude(slot.name());
      if (wasLast && createdSlot && !slot.isHeldForSnapshot()) {
        new SlotOwner(stream, slot).drop();
      }
    } catch (RunFailure e) {
      // Failing here would hide why the run failed, and drop-slot removes what is left.
    }
  }
}
