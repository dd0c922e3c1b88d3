package dev.loadlock.control.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStateTest {
  @Test
  void aServerThatStartsWhileACommandWritesWaitsForIt(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("state.db");
    try (StateDatabase server = StateDatabase.open(file);
        Connection command = new SqliteState(file).connect()) {
      command.setAutoCommit(false);
      CompletableFuture<Void> start = CompletableFuture.runAsync(server::allowConcurrentReads);
      assertThatThrownBy(() -> start.get(300, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      command.setAutoCommit(true);
      assertThat(start).succeedsWithin(Duration.ofSeconds(30));
      assertThat(server.finds("select 1 from pragma_journal_mode where journal_mode = 'wal'"))
          .isTrue();
    }
  }
}
