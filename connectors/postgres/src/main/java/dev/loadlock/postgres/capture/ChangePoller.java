package dev.loadlock.postgres.capture;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells from one pass over a slot which tables have changes. It keeps none of them. */
final class ChangePoller {
  private final PostgresStream stream;
  private final ReplicationSlot slot;
  private final Map<String, Position> untouched;
  private final Map<Integer, List<String>> byRelation = new HashMap<>();

  ChangePoller(PostgresStream stream, ReplicationSlot slot, Map<String, Position> positions) {
    this.stream = stream;
    this.slot = slot;
    untouched = new HashMap<>(positions);
    positions.forEach(
        (name, position) ->
            position
                .table()
                .relations()
                .forEach(
                    oid -> byRelation.computeIfAbsent(oid, any -> new ArrayList<>()).add(name)));
  }

  Map<String, Position> untouchedUntil(long end) {
    Optional<Position> earliest =
        untouched.values().stream().min(Comparator.comparingLong(Position::lsn));
    if (earliest.isEmpty()) {
      return untouched;
    }
    try (WalStream wal = WalStream.open(stream, slot, earliest.get(), end, false)) {
      for (ByteBuffer message = wal.next();
          message != null;
          message = untouched.isEmpty() ? null : wal.next()) {
        switch (message.get()) {
          case 'I', 'U', 'D' -> touch(message.getInt(), wal.commitLsn());
          case 'T' -> ChangeDecoder.truncated(message).forEach(oid -> touch(oid, wal.commitLsn()));
          default -> {}
        }
      }
    }
    return untouched;
  }

  private void touch(int relation, long commit) {
    for (String name : byRelation.getOrDefault(relation, List.of())) {
      untouched.computeIfPresent(
          name, (same, position) -> commit < position.lsn() ? position : null);
    }
  }
}
