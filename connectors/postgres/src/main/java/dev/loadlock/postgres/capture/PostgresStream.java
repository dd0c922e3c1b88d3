package dev.loadlock.postgres.capture;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.capture.ChangeStream;
import dev.loadlock.ports.capture.SlotReaders;
import dev.loadlock.ports.source.Capabilities;
import dev.loadlock.ports.source.Source;
import dev.loadlock.ports.source.SourceTable;
import dev.loadlock.ports.targets.LockWait;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.postgres.source.PostgresDatabase;
import dev.loadlock.postgres.source.SourceSession;
import dev.loadlock.sql.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A replication slot, read through a publication. */
record PostgresStream(
    PostgresEndpoint endpoint, String slot, String publication, SlotReaders readers)
    implements ChangeStream {
  // The server frees WAL in whole segments, which have this size by default.
  private static final long SEGMENT_BYTES = 16 << 20;
  private static final String UNFOLLOWABLE =
      "select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where relkind in ('v', 'm', 'f') or relpersistence = 'u'";

  @Override
  public String description() {
    return "the slot " + slot + " at " + endpoint.description();
  }

  @Override
  public List<SourceTable> tables(Cancellation cancellation) {
    List<SourceTable> tables = new ArrayList<>(new PostgresDatabase(endpoint).tables(cancellation));
    try (SourceSession session = open(new LockWait(LockWait.DEFAULT_TIMEOUT, cancellation))) {
      tables.removeAll(
          Set.copyOf(
              session.list(
                  UNFOLLOWABLE,
                  row -> new SourceTable(Optional.of(row.getString(1)), row.getString(2)))));
    }
    return tables;
  }

  @Override
  public Source table(SourceTable table, Optional<String> where, Capabilities target) {
    return new PostgresCapturedTable(this, table, target, Optional.empty());
  }

  @Override
  public Map<String, String> findQuiet(Map<String, String> positions, LockWait lockWait) {
    try (SourceSession session = open(lockWait)) {
      ReplicationSlot kept = new ReplicationSlot(session, slot);
      long end = kept.endOfWal();
      Map<String, String> quiet = new HashMap<>();
      Map<String, Position> unchanged = new HashMap<>();
      Map<String, Position> later = new HashMap<>();
      long horizon = SilentChanges.horizon(session);
      positions.forEach(
          (name, text) -> {
            Position position = Position.parse(text);
            if (position.lsn() == end) {
              quiet.put(name, text);
            } else if (kept.gapAt(position).isEmpty()
                && TableDefinition.read(session, position.table().name(), publication)
                    .equals(Optional.of(position.table()))) {
              Position now = Position.of(kept, end, horizon, position.table(), session);
              if (SilentChanges.between(position, now, publication, session).isEmpty()) {
                unchanged.put(name, position);
                later.put(name, now);
              }
            }
          });
      new ChangePoller(this, kept, unchanged)
          .untouchedUntil(end)
          .forEach((name, position) -> quiet.put(name, requireNonNull(later.get(name)).pack()));

      return quiet;
    }
  }

  @Override
  public boolean isWorthStoring(String stored, String later) {
    return Position.parse(later).lsn() - Position.parse(stored).lsn() >= SEGMENT_BYTES;
  }

  @Override
  public void release(Supplier<List<String>> committed, LockWait lockWait) {
    try (SourceSession session = open(lockWait)) {
      ReplicationSlot kept = new ReplicationSlot(session, slot);
      // A snapshot that starts after this has a later position, whenever it commits.
      long ceiling = kept.endOfWal();
      if (kept.confirmed().isPresent()
          && !kept.isHeldForSnapshot()
          && new SlotOwner(this, kept).isProject()) {
        kept.advance(
            committed.get().stream()
                .map(Position::parse)
                // Nothing that the slot still has would help such a table.
                .filter(position -> kept.gapAt(position).isEmpty())
                .mapToLong(Position::lsn)
                .reduce(ceiling, Math::min));
      }
    }
  }

  @Override
  public String drop(LockWait lockWait) {
    try (SourceSession session = open(lockWait)) {
      SlotOwner owner = new SlotOwner(this, new ReplicationSlot(session, slot));
      owner.verify();
      String ofSlot =
          owner.drop()
              ? "Dropped " + description() + "."
              : "There is no slot " + slot + " at " + endpoint.description() + ".";
      if (Publication.dropIfMadeFor(session, publication, slot)) {
        return Words.printable(ofSlot + " Dropped the publication " + publication + ".");
      }
      return session.holds(
              "exists (select from pg_publication where pubname = "
                  + Quote.literal(publication)
                  + ")")
          ? Words.printable(
              ofSlot
                  + " The publication stays, since others may read it; to remove it, run there: drop publication "
                  + Quote.identifier(publication))
          : ofSlot;
    }
  }

  /** Returns a session outside any transaction. */
  SourceSession open(LockWait lockWait) {
    lockWait.cancellation().check();
    return prepared(new SourceSession(endpoint, endpoint.connect(), lockWait, true));
  }

  SourceSession openWalSender(LockWait lockWait, boolean showValues) {
    lockWait.cancellation().check();
    return prepared(
        new SourceSession(endpoint, endpoint.connectForReplication(), lockWait, showValues));
  }

  private static SourceSession prepared(SourceSession session) {
    try {
      session.execute(session.limits("session") + "; set default_transaction_read_only = off");
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }
}
