package dev.loadlock.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** The baseline: a JVM that opens a DuckDB file, runs some SQL and closes it. */
public final class BareDuckDb {
  private BareDuckDb() {}

  public static void main(String[] arguments) throws SQLException {
    run(Path.of(arguments[0]), arguments[1]);
  }

  static Timing time(Path folder, Path database, String sql)
      throws IOException, InterruptedException {
    return Timing.ofMain(folder, BareDuckDb.class, database.toString(), sql);
  }

  /** Returns the first cell of the answer, if there is one. */
  static String run(Path database, String sql) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("preserve_insertion_order", "false");
    settings.setProperty("storage_compatibility_version", "v1.0.0");
    try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:" + database, settings);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet answer = statement.getResultSet();
      return answer.next() ? answer.getString(1) : "";
    }
  }
}
