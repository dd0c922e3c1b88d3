package dev.loadlock.core.pipeline;

import dev.loadlock.core.project.Load;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.util.Optional;

/** The failure of a run that cannot make its table equal its source, with the ways to mend that. */
final class Mending {
  private Mending() {}

  static void refuse(Load load, Optional<String> obstacle) {
    if (obstacle.isPresent()) {
      throw needed(load, obstacle.get());
    }
  }

  /** {@code why} is whole sentences. */
  static RunFailure needed(Load load, String why) {
    String name = Words.shellWord(load.name());
    String refresh = "\n  To load everything again:  loadlock load " + name + " --full-refresh";
    // A copy is no load of a project, so only its own command can name it.
    if (load.sourceId().place().isEmpty() && !load.source().startsAtCursor()) {
      return new RunFailure(why + " Load everything again with --full-refresh.");
    }
    return new RunFailure(
        VerifyingRun.obstacle(load).isPresent()
            ? why + refresh
            : why
                + "\n  To see what differs:       loadlock verify "
                + name
                + "\n  To mend the table:         loadlock verify "
                + name
                + " --repair"
                + refresh
                + "\nThe last two also delete the rows that the source no longer has.");
  }
}
