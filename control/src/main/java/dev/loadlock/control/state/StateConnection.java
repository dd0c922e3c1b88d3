package dev.loadlock.control.state;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One process's connections to the run log. Processes take turns in it. */
final class StateConnection implements AutoCloseable {

  private final StateEngine engine;
  private final Set<String> announced = new HashSet<>();
  private StateSession session;
  private volatile Optional<ReadConnections> readers = Optional.empty();

  private StateConnection(StateEngine engine) {
    this.engine = engine;
    session = StateSession.connect(engine, StateEngine::connect);
  }

  static StateConnection open(StateEngine engine) {
    StateConnection database = new StateConnection(engine);
    try {
      database.transaction(open -> StateFormat.migrate(engine, open));
      return database;
    } catch (RuntimeException e) {
      try (database) {
        throw e;
      }
    }
  }

  synchronized <T> T transaction(Function<StateSession, T> work) {
    if (session.isInTransaction()) {
      return work.apply(session);
    }
    reconnectIfCut();
    return session.inTransaction(
        open -> {
          engine.excludeOthers(open);
          return work.apply(open);
        });
  }

  <T> T read(Function<StateSession, T> work) {
    Optional<ReadConnections> pool = readers;
    if (pool.isEmpty() || Thread.holdsLock(this)) {
      return transaction(work);
    }
    return pool.get().read(work);
  }

  synchronized void allowConcurrentReads() {
    try {
      engine.allowConcurrentReads();
    } catch (SQLException e) {
      throw engine.explain(e);
    }
    readers = Optional.of(new ReadConnections(engine));
  }

  Cancellation.Registration announce(String attemptId) {
    transaction(
        open -> {
          engine.announce(open, attemptId);
          return announced.add(attemptId);
        });
    return () -> {
      try {
        transaction(
            open -> {
              engine.withdraw(open, attemptId);
              return announced.remove(attemptId);
            });
      } catch (RunFailure e) {
        // The connection is gone, and the announcement with it.
      }
    };
  }

  boolean isAnnounced(String attemptId) {
    return transaction(
        open -> announced.contains(attemptId) || engine.isAnnounced(open, attemptId));
  }

  private void reconnectIfCut() {
    if (!session.answers()) {
      session.close();
      session = StateSession.connect(engine, StateEngine::connect);
      announced.forEach(attemptId -> engine.announce(session, attemptId));
    }
  }

  @Override
  public synchronized void close() {
    readers.ifPresent(ReadConnections::close);
    session.close();
  }
}
