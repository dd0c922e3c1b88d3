package dev.loadlock.postgres.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Durations;
import dev.loadlock.core.text.Words;
import dev.loadlock.postgres.source.SourceSession;
import dev.loadlock.sql.Quote;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/** A logical replication slot, as SQL sees it. Every call asks the server. */
record ReplicationSlot(SourceSession session, String name) {
  private static final int FIRST_WITH_FAILOVER = 17;
  private static final String IN_USE = "55006";
  private static final String EXISTS = "42710";
  private static final Duration PAUSE = Duration.ofMillis(20);
  // Long enough for the server to notice that a reader has just hung up.
  private static final Duration MOMENT = Duration.ofSeconds(2);

  /** A call that needs the slot to itself. */
  @FunctionalInterface
  interface Use<T> {
    T run() throws SQLException;
  }

  private record State(long confirmed, boolean isLost) {}

  /** Returns a position before which every transaction reported as durable has committed. */
  long endOfWal() {
    return Position.lsnOf(session.text("select pg_current_wal_flush_lsn()"));
  }

  String system() {
    return session.text("select system_identifier from pg_control_system()");
  }

  /** The server sends a failover slot nothing that its listed standbys have not received. */
  void refuseWaitForStandby(long end) {
    if (session.version() < FIRST_WITH_FAILOVER) {
      return;
    }
    List<String> absent =
        session.list(
            "select listed from regexp_split_to_table(current_setting('synchronized_standby_slots'), '[\\s,\"]+') listed"
                + " where listed <> '' and (select failover from pg_replication_slots where slot_name = %s)"
                    .formatted(literal())
                + " and not exists (select from pg_replication_slots where slot_name = lower(listed) and (active or restart_lsn >= '%s'))"
                    .formatted(Position.spell(end)),
            row -> row.getString(1));
    if (!absent.isEmpty()) {
      throw RunFailure.retryable(
          Words.printable(
              "The server holds changes back until the standby of the slot %s has them, and that is not connected. Start it, or take it out of synchronized_standby_slots."
                  .formatted(absent.get(0))));
    }
  }

  /** Returns the timeline of the WAL that the server writes now. */
  int timeline() {
    return Integer.parseUnsignedInt(
        session.text("select left(pg_walfile_name(pg_current_wal_lsn()), 8)"), 16);
  }

  /** Why this server does not have all the WAL up to a position, if a failover has cut it off. */
  private Optional<String> forkBefore(Position position) {
    int timeline = timeline();
    if (position.timeline() == 0 || position.timeline() == timeline) {
      return Optional.empty();
    }
    OptionalLong fork = OptionalLong.empty();
    if (position.timeline() < timeline) {
      try (SourceSession sender =
          new SourceSession(
              session.endpoint(),
              session.endpoint().connectForReplication(),
              session.lockWait(),
              true)) {
        // Each line has an earlier timeline, and where this server left it.
        fork =
            sender
                .list("TIMELINE_HISTORY " + timeline, row -> row.getString(2))
                .get(0)
                .lines()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(words -> words[0].equals(String.valueOf(position.timeline())))
                .mapToLong(words -> Position.lsnOf(words[1]))
                .findFirst();
      }
    }
    return fork.orElse(-1) >= position.lsn()
        ? Optional.empty()
        : Optional.of(
            "The table's position (%s) is on timeline %d, which this server %s after a failover or a restore, so the table may have rows that the server has lost"
                .formatted(
                    Position.spell(position.lsn()),
                    position.timeline(),
                    fork.isPresent()
                        ? "left at " + Position.spell(fork.getAsLong())
                        : "no longer follows"));
  }

  /** Returns the slot's confirmed position, or empty unless it exists and can be read. */
  OptionalLong confirmed() {
    return state().stream()
        .filter(state -> !state.isLost())
        .mapToLong(State::confirmed)
        .findFirst();
  }

  /** Fails if the name is that of a slot for something else. */
  private Optional<State> state() {
    return session
        .list(
            "select plugin = 'pgoutput' and database = current_database() and not temporary, coalesce(confirmed_flush_lsn, '0/0'), to_json(s) ->> 'wal_status' = 'lost' or to_json(s) ->> 'invalidation_reason' is not null from pg_replication_slots s where slot_name = "
                + literal(),
            row -> {
              if (!row.getBoolean(1)) {
                throw new RunFailure(
                    "The server has a slot named %s that is not for pgoutput in this database. Set slot to another name."
                        .formatted(name));
              }
              return new State(Position.lsnOf(row.getString(2)), row.getBoolean(3));
            })
        .stream()
        .findFirst();
  }

  /** Returns why the changes since a position cannot be had, if they cannot. */
  Optional<String> gapAt(Position position) {
    Optional<State> state = state();
    String stored = Position.spell(position.lsn());
    boolean isSameSystem = position.system().equals(system());
    Optional<String> fork = isSameSystem ? forkBefore(position) : Optional.empty();
    if (fork.isPresent()) {
      return fork;
    }
    if (!isSameSystem || position.lsn() > endOfWal()) {
      return Optional.of(
          "The table's position (%s) is not in this server's WAL; the server is another one, or has been restored"
              .formatted(stored));
    }
    if (state.isEmpty()) {
      return Optional.of("The slot " + name + " no longer exists");
    }
    if (state.get().isLost()) {
      return Optional.of(
          "The server has invalidated the slot "
              + name
              + ", as it does beyond max_slot_wal_keep_size");
    }
    return state
        .filter(found -> found.confirmed() > position.lsn())
        .map(
            found ->
                "The slot %s is at %s, past the table's position (%s); it was created again, another reader shares it, or the table was not in the project for a time"
                    .formatted(name, Position.spell(found.confirmed()), stored));
  }

  void refuseGap(Position position) {
    gapAt(position)
        .ifPresent(
            why -> {
              throw new RunFailure(
                  why + ". Changes may be missing, so take a new snapshot with --full-refresh.");
            });
  }

  /**
   * Makes sure that it exists, and keeps {@link #isHeldForSnapshot} true while the session lasts.
   * Returns whether it had to be created.
   */
  boolean holdForSnapshot() {
    session.execute("select pg_advisory_lock_shared(" + lockKey() + ")");
    if (state().filter(State::isLost).isPresent()) {
      drop();
    }
    boolean isNew = state().isEmpty();
    if (isNew) {
      try {
        // A standby that synchronises slots then has it after a failover.
        String failover = session.version() >= FIRST_WITH_FAILOVER ? ", failover => true" : "";
        session.query(
            "select pg_create_logical_replication_slot("
                + literal()
                + ", 'pgoutput'"
                + failover
                + ")",
            row -> true);
      } catch (SQLException e) {
        if (!EXISTS.equals(e.getSQLState())) {
          throw explainCreation(session, e);
        }
      }
    }
    // Another run may still be creating it, and a snapshot must not start before the slot does.
    await(() -> confirmed().orElse(0) > 0);
    return isNew;
  }

  static RunFailure explainCreation(SourceSession session, SQLException failure) {
    return switch (String.valueOf(failure.getSQLState())) {
      case "55P03" ->
          RunFailure.retryable(
              "A snapshot must wait for the source's open transactions to end, and one outlasted lock_timeout. Run again when it has ended, or raise lock_timeout.");
      case "53400" ->
          RunFailure.retryable(
              "The source has no free replication slot, and each snapshot needs one for a moment. Use fewer --jobs, drop a slot, or raise max_replication_slots.");
      default -> session.explain(failure);
    };
  }

  /** A closed session's locks go a moment later, too late for a slot that is advanced next. */
  void releaseAndClose() {
    try (SourceSession closing = session) {
      closing.execute("select pg_advisory_unlock_all()");
    } catch (RunFailure e) {
      // The locks go with the connection.
    }
  }

  boolean isHeldForSnapshot() {
    return !session.holds("pg_try_advisory_xact_lock(" + lockKey() + ")");
  }

  /** Advances the slot, but never backwards and not while someone reads it. */
  void advance(long lsn) {
    String sql =
        "select pg_replication_slot_advance(slot_name, '%1$s') from pg_replication_slots where slot_name = %2$s and confirmed_flush_lsn < '%1$s'"
            .formatted(Position.spell(lsn), literal());
    whenFree(MOMENT, () -> Optional.of(session.query(sql, row -> true)));
  }

  /** Drops the slot, and returns whether there was one. */
  boolean drop() {
    String sql =
        "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = "
            + literal();
    return state().isPresent() && !use(() -> session.query(sql, row -> true)).isEmpty();
  }

  /** Waits until a condition holds, which another run's work on the slot may put off. */
  void await(Use<Boolean> condition) {
    Use<Optional<Boolean>> met = () -> Optional.of(condition.run()).filter(holds -> holds);
    if (whenFree(session.lockWait().lockTimeout(), met).isEmpty()) {
      throw busy();
    }
  }

  /** Waits for its turn, since a slot has one reader at a time. */
  <T> T use(Use<T> work) {
    return whenFree(session.lockWait().lockTimeout(), () -> Optional.of(work.run()))
        .orElseThrow(this::busy);
  }

  private <T> Optional<T> whenFree(Duration limit, Use<Optional<T>> work) {
    long start = System.nanoTime();
    while (true) {
      try {
        Optional<T> result = work.run();
        if (result.isPresent()) {
          return result;
        }
      } catch (SQLException e) {
        if (!IN_USE.equals(e.getSQLState())) {
          throw session.explain(e);
        }
      }
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
        return Optional.empty();
      }
      session.cancellation().sleep(PAUSE);
    }
  }

  private RunFailure busy() {
    return RunFailure.retryable(
        "The slot %s is in use by another reader, and still was after %s. Wait for it to finish, or raise lock_timeout."
            .formatted(name, Durations.format(session.lockWait().lockTimeout())));
  }

  /** Returns how much WAL the slot retains, such as {@code 48 MB}, if there is a slot. */
  Optional<String> retained() {
    return session
        .list(
            "select pg_size_pretty(pg_current_wal_lsn() - restart_lsn) from pg_replication_slots where restart_lsn is not null and slot_name = "
                + literal(),
            row -> row.getString(1))
        .stream()
        .findFirst();
  }

  long lockKey() {
    return UUID.nameUUIDFromBytes(("loadlock\0slot\0" + name).getBytes(UTF_8))
        .getMostSignificantBits();
  }

  private String literal() {
    return Quote.literal(name);
  }
}
