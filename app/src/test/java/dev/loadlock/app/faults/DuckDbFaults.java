package dev.loadlock.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

abstract class DuckDbFaults extends FaultSuite {
  // More than the run log and DuckDB's write-ahead log need, and less than its first block.
  private static final long NO_BLOCK = 256 * 1024;

  DuckDbFaults(boolean isWhole) {
    super(isWhole);
  }

  @Override
  Database database(Path project) {
    return new Database.DuckDb(project);
  }

  @TestFactory
  Stream<DynamicTest> theTargetsDiskIsFull() {
    return forEachScenario(
        trial -> {
          Path log = Path.of(new Database.DuckDb(trial.project.folder()).file() + ".wal");
          int commit = trial.trace.step(Trace.Point.BEFORE_COMMIT);
          return List.of(
              new Fault(
                  "target's disk full",
                  "a commit that is written in part",
                  () -> {
                    String report =
                        withRoom(
                            trial,
                            new Room(commit, () -> log.toFile().length() + 100),
                            new Room(commit + 2, () -> Room.UNLIMITED));
                    assertThat(report).doesNotStartWith("SUCCEEDED").contains("File too large");
                    return report;
                  }),
              new Fault(
                  "target's disk full",
                  "the checkpoint",
                  () -> {
                    String report = withRoom(trial, new Room(0, () -> NO_BLOCK));
                    assertThat(log).as("what the checkpoint could not take").exists();
                    return report;
                  }));
        });
  }
}
