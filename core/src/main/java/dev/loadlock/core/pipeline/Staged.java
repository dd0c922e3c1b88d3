package dev.loadlock.core.pipeline;

import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.Write;
import java.util.Optional;

/**
 * A stage with exactly the rows that a run means to publish.
 *
 * @param write the preset's, as the rows have settled it
 * @param openRanges present if the load has a cursor
 */
record Staged(
    Stage stage,
    Preset preset,
    Surveyed surveyed,
    FileChanges files,
    Write write,
    Optional<OpenRanges> openRanges)
    implements AutoCloseable {
  Staged writing(Write other) {
    return new Staged(stage, preset, surveyed, files, other, openRanges);
  }

  @Override
  public void close() {
    stage.close();
  }
}
