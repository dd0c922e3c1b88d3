package dev.loadlock.app.cli;

import java.util.Optional;

/** A command that does something, as opposed to one that groups others. */
interface Subcommand {
  ExitStatus run(Invocation invocation);

  /** The list that its JSON always has, even when it is refused. */
  default Optional<String> listField() {
    return Optional.empty();
  }

  /** A command that starts or shows runs. */
  interface OfRuns extends Subcommand {
    @Override
    default Optional<String> listField() {
      return Optional.of("runs");
    }
  }
}
