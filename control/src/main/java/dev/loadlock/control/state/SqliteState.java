package dev.loadlock.control.state;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A file beside the project. Its work folders' locks tell which attempts are going on. */
record SqliteState(Path file) implements StateEngine {
  private static final int BUSY_MILLIS = 60_000;
  private static final Duration BUSY_PAUSE = Duration.ofMillis(20);
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");
  private static final Set<SQLiteErrorCode> NO_ROOM =
      Set.of(SQLiteErrorCode.SQLITE_FULL, SQLiteErrorCode.SQLITE_IOERR_WRITE);

  @Override
  public Connection connect() throws SQLException {
    return connect(SQLiteConfig.TransactionMode.IMMEDIATE);
  }

  static void rehearse() {
    try {
      new SQLiteConfig().createConnection("jdbc:sqlite::memory:").close();
    } catch (SQLException e) {
      // Opening the run log will report it.
    }
  }

  @Override
  public Connection connectToRead() throws SQLException {
    return connect(SQLiteConfig.TransactionMode.DEFERRED);
  }

  // This is not the default, since a write-ahead log does not work on a network file system.
  @Override
  public void allowConcurrentReads() throws SQLException {
    long start = System.nanoTime();
    while (true) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        statement.execute("pragma journal_mode = wal");
        return;
      } catch (SQLiteException e) {
        // The switch does not heed the busy timeout while another process is writing.
        if (e.getResultCode() != SQLiteErrorCode.SQLITE_BUSY
            || Duration.ofNanos(System.nanoTime() - start).toMillis() > BUSY_MILLIS) {
          throw e;
        }
        new Cancellation().sleep(BUSY_PAUSE);
      }
    }
  }

  private Connection connect(SQLiteConfig.TransactionMode mode) throws SQLException {
    createForOwner();
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_MILLIS);
    // What a purge erases must not linger in free pages.
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    config.setTransactionMode(mode);
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  // It holds password hashes and cell values. SQLite gives its journals the same mode.
  private void createForOwner() {
    try {
      if (!Files.exists(file)) {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
      }
    } catch (IOException e) {
      // Another process was first, or else the driver says why it cannot be opened.
    }
  }

  @Override
  public void keepPrivate() {
    try {
      // Any other mode is one that somebody chose, perhaps to share the log.
      if (Files.getPosixFilePermissions(file)
          .equals(PosixFilePermissions.fromString("rw-r--r--"))) {
        Files.setPosixFilePermissions(file, OWNER_ONLY);
      }
    } catch (IOException e) {
      // Some file systems have no modes, and the log works there all the same.
    }
  }

  @Override
  public String serialKey() {
    return "integer primary key autoincrement";
  }

  @Override
  public void excludeOthers(StateSession session) {
    // An immediate transaction already has the write lock.
  }

  @Override
  public boolean prepareIfEmpty(StateSession session) {
    return session
        .select("select name from sqlite_schema where name = 'format'")
        .find(row -> true)
        .isEmpty();
  }

  @Override
  public void announce(StateSession session, String attemptId) {}

  @Override
  public void withdraw(StateSession session, String attemptId) {}

  @Override
  public boolean isAnnounced(StateSession session, String attemptId) {
    return false;
  }

  @Override
  public RunFailure explain(SQLException failure) {
    // Moving a sound log away would lose it for nothing.
    if (failure instanceof SQLiteException sqlite && NO_ROOM.contains(sqlite.getResultCode())) {
      return new RunFailure(
          "Cannot write the run log %s: %s. Make room on its disk; the next command then completes the log."
              .formatted(file, failure.getMessage()),
          failure);
    }
    return new RunFailure(
        "Cannot use the run log %s: %s. If it is damaged, move it away; no rows, cursors or loaded files are kept in it."
            .formatted(file, failure.getMessage()),
        failure);
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
