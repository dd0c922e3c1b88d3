package dev.loadlock.folders;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.duckdb.ScratchDatabase;
import dev.loadlock.folders.store.Steps;
import dev.loadlock.testkit.Faults;
import dev.loadlock.testkit.TargetFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An empty store, which a test can also see and change as another program would. */
interface FolderFixture extends TargetFixture {
  static Steps failing(Faults faults) {
    return new Steps() {
      @Override
      public <T> T take(Step<T> step) throws IOException {
        return faults.step(step::take);
      }
    };
  }

  /** Runs a query in a DuckDB of its own, with the cells of a row joined by commas. */
  static List<String> ask(String sql) {
    try (ScratchDatabase engine =
        ScratchDatabase.open(Path.of("unused"), Map.of(), new Cancellation(), true)) {
      return engine.session().list(sql, row -> String.valueOf(row.getString(1)));
    }
  }

  /** The names in a folder, such as {@code raw/t}. */
  List<String> list(String folder);

  /** A local file with the content at a path. */
  Path read(String path);

  void write(String path, String content);

  void delete(String path);

  /** The path of the manifest of {@code raw.t}. */
  String manifest();

  /** The folder of its held rows and undo. */
  String copies();

  /** Lets the lock of a dead process end. */
  default void outlastLocks() {}

  @Override
  default void execute(String sql) {
    throw new AssertionError("A target of files runs no SQL: " + sql);
  }

  /** The rows of {@code raw.t} for a reader that knows nothing of manifests. */
  default List<String> listedRows() {
    return rowsOf(list("raw/t").stream().map("raw/t/"::concat).toList());
  }

  default List<String> rowsOf(List<String> paths) {
    return ask(
        paths.stream()
            .map(path -> "select concat_ws(',', *columns(*)) from '" + read(path) + "'")
            .collect(joining(" union all ", "", " order by 1")));
  }
}
