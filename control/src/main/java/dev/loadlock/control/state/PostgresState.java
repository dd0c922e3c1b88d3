package dev.loadlock.control.state;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.sql.Quote;
import dev.loadlock.sql.SqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A schema that several machines share. An attempt's advisory lock tells that it is going on. */
record PostgresState(SqlServer server, String schema) implements StateEngine {
  private static final String KEY = "hashtextextended('loadlock state ' || ?, 0)";

  @Override
  public Connection connect() throws SQLException {
    // Under a stricter level, a transaction would not see what it had waited for.
    return connect("read committed");
  }

  @Override
  public Connection connectToRead() throws SQLException {
    return connect("repeatable read");
  }

  @Override
  public void allowConcurrentReads() {}

  private Connection connect(String isolation) throws SQLException {
    Connection connection = server.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "set search_path = "
              + Quote.identifier(schema)
              + "; set lock_timeout = '60s'; set default_transaction_isolation = '"
              + isolation
              + "'");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  @Override
  public String serialKey() {
    return "bigint generated always as identity primary key";
  }

  @Override
  public void excludeOthers(StateSession session) {
    session.execute("select pg_advisory_xact_lock(" + KEY + ")", schema);
  }

  @Override
  public boolean prepareIfEmpty(StateSession session) {
    if (ask(
        session,
        "select exists (select from pg_tables where schemaname = ? and tablename = 'format')",
        schema)) {
      return false;
    }
    // "if not exists" would still need the right to create schemas.
    if (!ask(session, "select exists (select from pg_namespace where nspname = ?)", schema)) {
      session.execute("create schema " + Quote.identifier(schema));
    }
    return true;
  }

  @Override
  public void announce(StateSession session, String attemptId) {
    session.execute("select pg_advisory_lock(" + KEY + ")", attemptId);
  }

  @Override
  public void withdraw(StateSession session, String attemptId) {
    session.execute("select pg_advisory_unlock(" + KEY + ")", attemptId);
  }

  @Override
  public boolean isAnnounced(StateSession session, String attemptId) {
    return !ask(session, "select pg_try_advisory_xact_lock(" + KEY + ")", attemptId);
  }

  @Override
  public RunFailure explain(SQLException failure) {
    RunFailure explained = server.explain(failure, false);
    return new RunFailure(
        explained.kind(),
        "Cannot use the run log in the schema " + schema + ". " + explained.getMessage(),
        null);
  }

  private static boolean ask(StateSession session, String question, String value) {
    return session.select(question, value).one(row -> row.getBoolean(1));
  }

  @Override
  public String toString() {
    return "The schema " + schema + " at " + server.description();
  }
}
