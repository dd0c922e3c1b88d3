package dev.loadlock.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.LoadedFile;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.core.target.TableState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Locks, cancellation and faults. */
abstract class SafetyContract extends Contract {
  SafetyContract(Function<Path, TargetFixture> fixtures) {
    super(fixtures);
  }

  @Test
  void aSecondRunOfATableGivesUpAfterItsLockTimeout() {
    rig.settings("lock_timeout = '100ms'");
    try (Claim first =
        rig.load()
            .target()
            .claim(rig.load().table(), new Patience(Duration.ZERO, new Cancellation()))) {
      ended(Outcome.Kind.RETRYABLE, CompletableFuture.supplyAsync(() -> rig.load(ids(1, 2))).join())
          .contains("lock_timeout");
    }
    published(2, rig.run());
  }

  @Test
  void simultaneousRunsAppendEachRowOnce() {
    rig.settings(APPEND);
    rig.source().put("a", ids(1, 50));
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<CompletableFuture<Outcome>> runs =
        Stream.generate(() -> CompletableFuture.supplyAsync(rig::run, threads)).limit(4).toList();
    assertThat(runs.stream().map(run -> run.join().rows().published()))
        .containsExactlyInAnyOrder(50L, 0L, 0L, 0L);
    threads.shutdown();
    assertThat(rig.rows()).hasSize(50);
  }

  @Test
  void aCancelledRunRollsBack() {
    published(2, rig.load(ids(1, 2)));
    Cancellation cancellation = new Cancellation();
    rig.source().put("t", ids(3, 5));
    rig.source().onSurvey(() -> cancellation.cancel("Stop."));
    ended(Outcome.Kind.FAILED, rig.run(cancellation)).startsWith("Stop.");
    assertThat(rig.rows()).containsExactly("1,v1", "2,v2");
  }

  @Test
  @OfDatabases
  @OfTransactions
  void aNewerLedgerIsRefused() {
    published(2, rig.load(ids(1, 2)));
    rig.execute("update _loadlock.format set version = 99");
    ended(Outcome.Kind.REFUSED, rig.run()).contains("format version 99", "Upgrade");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from raw.t",
        "select 1; drop table raw.t",
        "create table raw.u as select 1",
        "copy raw.t to 'stolen.csv'"
      })
  void aQueryCannotWrite(String sql) {
    published(2, rig.load(ids(1, 2)));
    assertThatThrownBy(() -> rig.query(sql))
        .isInstanceOf(RunFailure.class)
        .hasMessageContaining("read-only");
    assertThat(rig.rows()).hasSize(2);
  }

  static Stream<Arguments> strategiesAndFaults() {
    return Stream.of(
            "", APPEND + "\ncursor_column = 'id'", MERGE, DELETE_INSERT + "\ncursor_column = 'id'")
        .flatMap(
            strategy ->
                Arrays.stream(Faults.Moment.values())
                    .map(moment -> Arguments.of(strategy, moment)));
  }

  @ParameterizedTest
  @MethodSource("strategiesAndFaults")
  @OfDatabases
  @OfTransactions
  void whicheverStatementFailsAllIsOldOrAllIsNew(String strategy, Faults.Moment moment) {
    keepOpen();
    rig.settings(strategy);
    String first = "id,v/1,a/2,b";
    String second = "id,v,extra/1,a,/2,b,/3,c,x";
    Snapshot old = reset(first);
    rig.load(second);
    Snapshot fresh = snapshot();
    int statement = 0;
    boolean fired = true;
    Snapshot now = fresh;
    while (fired) {
      if (now.equals(fresh)) {
        assertThat(reset(first)).isEqualTo(old);
      }
      rig.faults().arm(++statement, moment);
      Outcome outcome = rig.load(second);
      fired = rig.faults().disarm();
      boolean committed = !rig.commits().isEmpty();
      now = snapshot();
      assertThat(now).as("statement %d: %s", statement, outcome).isEqualTo(committed ? fresh : old);
      if (outcome.kind() != Outcome.Kind.UNKNOWN || moment != Faults.Moment.FROM_THEN_ON) {
        assertThat(outcome.kind())
            .as("statement %d", statement)
            .isEqualTo(committed ? Outcome.Kind.SUCCEEDED : Outcome.Kind.FAILED);
      }
    }
    // The last run was undisturbed, and started from what all the faults before it had left.
    assertThat(statement).isGreaterThan(10);
    assertThat(now).isEqualTo(fresh);
    assertThat(rig.tables()).containsExactly("t");
  }

  private record Snapshot(
      List<String> rows,
      List<Column> columns,
      Optional<StoredCursor> cursor,
      Map<String, LoadedFile> files) {}

  private Snapshot reset(String content) {
    rig.execute("create schema if not exists raw; drop table if exists raw.t");
    published(2, rig.load(content));
    return snapshot();
  }

  private Snapshot snapshot() {
    TableState state = rig.state();
    return new Snapshot(rig.rows(), state.columns(), state.cursor(), state.files());
  }
}
