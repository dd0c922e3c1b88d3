package dev.loadlock.control.state;

import dev.loadlock.core.run.RunFailure;
import java.sql.Connection;
import java.sql.SQLException;

/** What differs between the databases that can hold the run log. */
interface StateEngine {
  Connection connect() throws SQLException;

  /** Returns a connection whose transactions each see one state, and exclude nobody. */
  Connection connectToRead() throws SQLException;

  /** Keeps steady readers and writers from holding each other up. */
  void allowConcurrentReads() throws SQLException;

  /** Returns the type of a key that numbers rows, and never uses a number twice. */
  String serialKey();

  /** Makes the transaction that has just begun the only one, across all processes. */
  void excludeOthers(StateSession session);

  /** Readies an empty database for the tables. Returns false if they are already there. */
  boolean prepareIfEmpty(StateSession session);

  /** Shows other machines that an attempt is going on, for as long as this connection lasts. */
  void announce(StateSession session, String attemptId);

  void withdraw(StateSession session, String attemptId);

  boolean isAnnounced(StateSession session, String attemptId);

  RunFailure explain(SQLException failure);

  /** Stops those who could only read the log from doing so. A server has its own grants. */
  default void keepPrivate() {}
}
