package dev.loadlock.control.state;

import dev.loadlock.core.run.RunFailure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConfig;

/** A file beside the project. Its work folders' locks tell which attempts are going on. */
record SqliteState(Path file) implements StateEngine {
  private static final int BUSY_MILLIS = 60_000;

  @Override
  public Connection connect() throws SQLException {
    return connect(SQLiteConfig.TransactionMode.IMMEDIATE);
  }

  @Override
  public Connection connectToRead() throws SQLException {
    return connect(SQLiteConfig.TransactionMode.DEFERRED);
  }

  // Not the default, since a write-ahead log does not work on a network file system.
  @Override
  public void allowConcurrentReads() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("pragma journal_mode = wal");
    }
  }

  private Connection connect(SQLiteConfig.TransactionMode mode) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_MILLIS);
    // What a purge erases must not linger in free pages.
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    config.setTransactionMode(mode);
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  @Override
  public String serialKey() {
    return "integer primary key autoincrement";
  }

  @Override
  public void excludeOthers(Handle handle) {
    // An immediate transaction already has the write lock.
  }

  @Override
  public boolean prepareIfEmpty(Handle handle) {
    return handle
        .select("select name from sqlite_schema where name = 'format'")
        .map((row, context) -> true)
        .findOne()
        .isEmpty();
  }

  @Override
  public void announce(Handle handle, String attemptId) {}

  @Override
  public void withdraw(Handle handle, String attemptId) {}

  @Override
  public boolean isAnnounced(Handle handle, String attemptId) {
    return false;
  }

  @Override
  public RunFailure explain(SQLException failure) {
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
