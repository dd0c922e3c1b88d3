package dev.loadlock.control.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.run.RunFailure;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDatabaseTest {
  @TempDir Path folder;

  @Test
  void aFailedTransactionLeavesNothingAndTheNextOneWorks() {
    try (StateDatabase database = open()) {
      database.execute("create table t (n integer primary key)");

      assertThatThrownBy(
              () ->
                  database.transaction(
                      session -> {
                        database.execute("insert into t values (?)", 1);
                        return session.execute("insert into t values (?)", 1);
                      }))
          .isInstanceOf(RunFailure.class)
          .hasMessageContaining("Cannot use the run log");

      assertThat(database.execute("insert into t values (?)", 2)).isOne();
      try (StateDatabase other = open()) {
        List<Long> stored =
            other.read(session -> session.select("select n from t").list(row -> row.getLong(1)));
        assertThat(stored).containsExactly(2L);
      }
    }
  }

  @Test
  void aTransactionThatSqliteHasEndedDoesNotSpoilTheNext() {
    try (StateDatabase database = open()) {
      database.execute("create table t (n integer primary key on conflict rollback)");

      assertThatThrownBy(() -> database.execute("insert into t values (1), (1)"))
          .isInstanceOf(RunFailure.class);

      database.execute("insert into t values (3)");
      assertThat(database.finds("select 1 from t where n = ?", 3)).isTrue();
      assertThat(database.finds("select 1 from t where n = ?", 1)).isFalse();
    }
  }

  private StateDatabase open() {
    return StateDatabase.open(folder.resolve("state.db"));
  }
}
