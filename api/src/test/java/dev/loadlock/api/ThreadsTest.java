package dev.loadlock.api;

import static dev.loadlock.api.Warehouse.users;
import static dev.loadlock.api.Warehouse.usersUpTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.api.Warehouse.User;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Timeout(120)
@Execution(ExecutionMode.CONCURRENT)
class ThreadsTest {
  @TempDir Path folder;
  private Warehouse warehouse;
  private Loadlock loadlock;

  private record Ending(Outcome outcome, boolean interrupted) {}

  @BeforeEach
  void open() {
    warehouse = Warehouse.in(folder);
    loadlock = warehouse.loadlock();
  }

  @Test
  void rowsAreReadOnTheCallingThreadAndNoThreadOutlivesTheCall() throws Exception {
    ThreadGroup group = new ThreadGroup("caller");
    List<Thread> readers = new ArrayList<>();
    Table table =
        users(Rows.ofStream(() -> usersUpTo(2).peek(user -> readers.add(Thread.currentThread()))));
    FutureTask<Outcome> call =
        new FutureTask<>(() -> loadlock.run(table.timeout(Duration.ofHours(1))));
    Thread caller = new Thread(group, call);
    caller.start();
    call.get().orThrow();
    assertThat(readers).containsExactly(caller, caller);
    Thread[] left = new Thread[100];
    for (Thread thread : Stream.of(left).limit(group.enumerate(left)).toList()) {
      thread.join(Duration.ofSeconds(20).toMillis());
      assertThat(thread.isAlive()).as(thread.getName()).isFalse();
    }
  }

  @Test
  void threadsShareALoadlockAndRunsOfOneTableTakeTurns() throws Exception {
    List<FutureTask<Outcome>> calls = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      Table table =
          Table.ofRecords("t" + i % 2, User.class, Rows.ofStream(() -> usersUpTo(100)))
              .writeStrategy(Table.WriteStrategy.APPEND)
              .drift(Drift.DUPLICATES.off());
      calls.add(new FutureTask<>(() -> loadlock.run(table)));
      new Thread(calls.get(i)).start();
    }
    List<Long> ids = new ArrayList<>();
    for (FutureTask<Outcome> call : calls) {
      ids.add(call.get().orThrow().runId());
    }
    assertThat(ids).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(List.of(warehouse.count("raw.t0"), warehouse.count("raw.t1"))).containsOnly(300L);
  }

  @Test
  void anInterruptStopsRowsThatNeverEnd() throws Exception {
    CountDownLatch reading = new CountDownLatch(1);
    assertInterruptStops(
        reading, () -> usersUpTo(Long.MAX_VALUE).peek(user -> reading.countDown()));
  }

  @Test
  void rowsThatEndEarlyOnAnInterruptAreNotPublished() throws Exception {
    CountDownLatch waiting = new CountDownLatch(1);
    assertInterruptStops(
        waiting, () -> usersUpTo(3).takeWhile(user -> user.id() < 3 || waitInVain(waiting)));
  }

  @Test
  void aTimeoutWakesRowsThatWaitAndLeavesNoInterrupt() {
    Rows<User> stuck =
        Rows.ofStream(() -> usersUpTo(3).takeWhile(user -> waitInVain(new CountDownLatch(1))));
    Outcome outcome = loadlock.run(users(stuck).timeout(Duration.ofSeconds(2)));
    assertThat(Thread.interrupted()).isFalse();
    assertThat(outcome).isInstanceOf(Outcome.Failed.class);
    assertThat(outcome.message()).contains("longer than its timeout of 2s");
  }

  @Test
  void aRunThatFindsItsTableTakenMayPassLater() {
    List<Outcome> inner = new ArrayList<>();
    Rows<User> rows =
        Rows.ofStream(
            () -> {
              inner.add(loadlock.run(users(1).lockTimeout(Duration.ZERO)));
              return usersUpTo(2);
            });
    loadlock.run(users(rows)).orThrow();
    assertThat(((Outcome.Failed) inner.get(0)).isRetryable()).isTrue();
  }

  @Test
  void aThreadThatIsAlreadyInterruptedStartsNoRun() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> loadlock.run(users(1)))
        .isInstanceOf(LoadlockException.class)
        .hasMessageContaining("interrupt");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(warehouse.file()).doesNotExist();
  }

  @SuppressWarnings("Interruption")
  private void assertInterruptStops(CountDownLatch ready, Callable<Stream<User>> rows)
      throws Exception {
    loadlock.run(users(3)).orThrow();
    FutureTask<Ending> call =
        new FutureTask<>(
            () -> new Ending(loadlock.run(users(Rows.ofStream(rows))), Thread.interrupted()));
    Thread caller = new Thread(call);
    caller.start();
    ready.await();
    caller.interrupt();
    assertThat(call.get().interrupted()).isTrue();
    assertThat(call.get().outcome()).isInstanceOf(Outcome.Failed.class);
    assertThat(call.get().outcome().message()).contains("interrupt", "nothing was published");
    assertThat(warehouse.count("raw.users")).isEqualTo(3);
    loadlock.run(users(4)).orThrow();
  }

  private static boolean waitInVain(CountDownLatch waiting) {
    try {
      waiting.countDown();
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }
}
