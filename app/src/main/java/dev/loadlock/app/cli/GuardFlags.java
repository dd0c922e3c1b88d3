package dev.loadlock.app.cli;

import dev.loadlock.core.gate.Guard;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A flag for each guard. */
final class GuardFlags {
  @Option(
      names = "--empty-source",
      paramLabel = "on|off|warn",
      description = "Stop a run whose source is empty.")
  @Nullable String emptySource;

  @Option(
      names = "--delete-ratio",
      paramLabel = "N%|on|off|warn",
      description = "Stop a run that would remove more than this share.")
  @Nullable String deleteRatio;

  Map<Guard, String> changes() {
    Map<Guard, String> changes = new EnumMap<>(Guard.class);
    Optional.ofNullable(emptySource).ifPresent(change -> changes.put(Guard.EMPTY_SOURCE, change));
    Optional.ofNullable(deleteRatio).ifPresent(change -> changes.put(Guard.DELETE_RATIO, change));
    return changes;
  }
}
