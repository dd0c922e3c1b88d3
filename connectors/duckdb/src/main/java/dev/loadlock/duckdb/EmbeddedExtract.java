package dev.loadlock.duckdb;

import dev.loadlock.core.source.Extract;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Rows that an embedded DuckDB can query once they are registered with it, such as column batches.
 */
public interface EmbeddedExtract extends Extract {
  /**
   * Registers what it needs on this connection, and returns a query that yields the readings under
   * their target names and types. The query may be executed only once.
   */
  String queryOn(Connection engine) throws SQLException;

  /** The query that reads an extract of either embedded form on this connection. */
  static String queryOf(Extract extract, Connection engine) throws SQLException {
    return extract instanceof EmbeddedExtract embedded
        ? embedded.queryOn(engine)
        : ((Extract.EmbeddedQuery) extract).sql();
  }
}
