package dev.loadlock.control.state;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Connections for reading, opened as they are needed. A read inside another joins it. */
final class ReadConnections {

  private static final int MOST_CONNECTIONS = 16;

  private final StateEngine engine;
  private final Deque<StateSession> idle = new ConcurrentLinkedDeque<>();
  private final Semaphore room = new Semaphore(MOST_CONNECTIONS, true);

  @SuppressWarnings("ThreadLocalUsage") // Each database has its own, and each read clears it.
  private final ThreadLocal<StateSession> inUse = new ThreadLocal<>();

  ReadConnections(StateEngine engine) {
    this.engine = engine;
  }

  <T> T read(Function<StateSession, T> work) {
    StateSession outer = inUse.get();
    if (outer != null) {
      return work.apply(outer);
    }
    room.acquireUninterruptibly();
    try {
      StateSession session = borrow();
      inUse.set(session);
      try {
        return session.inTransaction(work);
      } finally {
        inUse.remove();
        idle.push(session);
      }
    } finally {
      room.release();
    }
  }

  private StateSession borrow() {
    for (StateSession session = idle.poll(); session != null; session = idle.poll()) {
      if (session.answers()) {
        return session;
      }
      session.close();
    }
    return StateSession.connect(engine, StateEngine::connectToRead);
  }

  void close() {
    idle.forEach(StateSession::close);
  }
}
