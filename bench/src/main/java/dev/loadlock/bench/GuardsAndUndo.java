package dev.loadlock.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A replace of Parquet in DuckDB with the default guards and undo, against the same without. */
record GuardsAndUndo(Path folder) implements Case {
  private static final String OFF =
      "undo = false\nguards = { empty_source = false, delete_ratio = false, lost_column = false, growth = false, erosion = false, volume = false }";

  @Override
  public void prepare() throws Exception {
    side("on").prepare();
    side("off").prepare();
    side("off").configure(Workload.CHECKS + OFF);
    // So that every timed run also drops the copy that the run before it kept.
    loadlock();
    baseline();
  }

  @Override
  public Timing baseline() throws Exception {
    return side("off").loadlock();
  }

  @Override
  public Timing loadlock() throws Exception {
    return side("on").loadlock();
  }

  @Override
  public void verify() throws Exception {
    side("on").verify();
  }

  private FilesIntoDuckDb side(String name) throws IOException {
    return new FilesIntoDuckDb(
        Files.createDirectories(folder.resolve(name)), "parquet", FilesIntoDuckDb.Start.LOADED);
  }
}
