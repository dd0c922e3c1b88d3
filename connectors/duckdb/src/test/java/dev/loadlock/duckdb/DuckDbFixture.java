package dev.loadlock.duckdb;

import dev.loadlock.core.target.TargetKind;
import dev.loadlock.testkit.Faults;
import dev.loadlock.testkit.TargetFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

record DuckDbFixture(Path file) implements TargetFixture {
  @Override
  public TargetKind kind(Faults faults) {
    return new DuckDbTargetKind(faults);
  }

  @Override
  public String connectionSettings() {
    return "kind = 'duckdb'\ndatabase = '" + file + "'";
  }

  @Override
  public void execute(String sql) {
    try (Connection connection =
            DuckDbEngine.open(file.toString(), Map.of("storage_compatibility_version", "v1.0.0"));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
