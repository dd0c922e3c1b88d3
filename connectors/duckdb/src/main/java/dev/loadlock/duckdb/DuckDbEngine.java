package dev.loadlock.duckdb;

import dev.loadlock.core.settings.Section;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Opens the embedded engine, always with the same safe settings. */
public final class DuckDbEngine {
  private DuckDbEngine() {}

  /** A private database that stores nothing, and spills into {@code scratch}. */
  public static Connection inMemory(Path scratch) throws SQLException {
    return open("", Map.of("temp_directory", scratch.toString()));
  }

  /** What a connection of the project file may set. */
  public static Map<String, String> settings(Section connection) {
    return connection
        .parse("memory_limit", MemoryLimit.FORM, MemoryLimit::parse)
        .map(MemoryLimit::engineSettings)
        .orElse(Map.of());
  }

  static DuckDBConnection open(String database, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("preserve_insertion_order", "false");
    properties.putAll(settings);
    DuckDBConnection connection =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + database, properties);
    try (Statement statement = connection.createStatement()) {
      // Otherwise the machine's zone and locale would decide how instants are read and shown.
      statement.execute("set global TimeZone = 'UTC'; set global Calendar = 'gregorian'");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }
}
