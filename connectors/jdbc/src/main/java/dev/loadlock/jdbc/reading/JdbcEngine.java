package dev.loadlock.jdbc.reading;

import dev.loadlock.core.source.SourceTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What differs between the databases that are read through JDBC. */
public interface JdbcEngine {
  /** Names the database, without secrets. */
  String description();

  /** A connection in a read-only transaction that sees one snapshot. */
  Connection connect() throws SQLException;

  /** Its tables and views, without the system's own. */
  List<SourceTable> tables(Connection connection) throws SQLException;

  Optional<String> defaultSchema(Connection connection) throws SQLException;

  /** Describes one of {@link #tables}. */
  JdbcRelation relation(Connection connection, SourceTable table) throws SQLException;

  /** The user's {@code where}, once it is known to be one condition. */
  String condition(Connection connection, String where) throws SQLException;

  /**
   * Names the other transactions that have written something and not ended, as far as it can tell.
   */
  default Set<String> openWriters(Connection connection) throws SQLException {
    return Set.of();
  }

  /** Whether the same run may pass later. */
  boolean mayPass(SQLException failure);

  /** The driver's words without secrets, and the fix where one is known. */
  String wording(SQLException failure);

  /** Ends the transaction and the connection, also in the middle of a result. */
  default void disconnect(Connection connection) throws SQLException {
    // Some drivers commit when they close.
    try (connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    }
  }

  /** Stops a statement, from another thread. */
  default void interrupt(Connection connection, Statement statement) throws SQLException {
    statement.cancel();
  }
}
