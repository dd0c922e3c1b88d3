package dev.loadlock.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryLimitTest {
  @Test
  void sizesAreDecimalUnlessTheySayOtherwise() {
    assertThat(Stream.of("500MB", "1.5 gb", "1GiB", "2TB").map(MemoryLimit::parse))
        .extracting(limit -> limit.orElseThrow().bytes())
        .containsExactly(500_000_000L, 1_500_000_000L, 1L << 30, 2_000_000_000_000L);
  }

  @Test
  void aLimitThatCouldNotBeKeptIsRefused() {
    assertThat(
            Stream.of("499MB", "0.1GB", "80%", "1GB; x", "99999999999TB").map(MemoryLimit::parse))
        .allSatisfy(limit -> assertThat(limit).isEmpty());
  }

  @Test
  void theEngineGetsWhatTheRestOfTheProcessLeaves() throws SQLException {
    try (Connection engine =
            DuckDbEngine.open("", MemoryLimit.parse("1GB").orElseThrow().engineSettings());
        Statement statement = engine.createStatement();
        ResultSet limit = statement.executeQuery("select current_setting('memory_limit')")) {
      assertThat(limit.next()).isTrue();
      assertThat(limit.getString(1)).isEqualTo("572.2 MiB");
    }
  }
}
