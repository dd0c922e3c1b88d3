package dev.loadlock.control.state;

import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;

/** Connections for reading, opened as they are needed. A read inside another joins it. */
final class ReadConnections {
  static final int SECONDS_TO_ANSWER = 10;

  private static final int MOST_CONNECTIONS = 16;

  private final Jdbi jdbi;
  private final Deque<Handle> idle = new ConcurrentLinkedDeque<>();
  private final Semaphore room = new Semaphore(MOST_CONNECTIONS, true);

  @SuppressWarnings("ThreadLocalUsage") // Each database has its own, and each read clears it.
  private final ThreadLocal<Handle> inUse = new ThreadLocal<>();

  ReadConnections(StateEngine engine) {
    jdbi = PlainJdbi.of(engine::connectToRead);
  }

  <T> T read(HandleCallback<T, RuntimeException> work) throws SQLException {
    Handle outer = inUse.get();
    if (outer != null) {
      return work.withHandle(outer);
    }
    room.acquireUninterruptibly();
    try {
      Handle handle = borrow();
      inUse.set(handle);
      try {
        return handle.inTransaction(work);
      } finally {
        inUse.remove();
        idle.push(handle);
      }
    } finally {
      room.release();
    }
  }

  private Handle borrow() throws SQLException {
    for (Handle handle = idle.poll(); handle != null; handle = idle.poll()) {
      if (handle.getConnection().isValid(SECONDS_TO_ANSWER)) {
        return handle;
      }
      close(handle);
    }
    return jdbi.open();
  }

  void close() {
    idle.forEach(ReadConnections::close);
  }

  static void close(Handle handle) {
    try {
      handle.getConnection().close();
    } catch (SQLException e) {
      // Every transaction has ended, so nothing is lost.
    }
  }
}
