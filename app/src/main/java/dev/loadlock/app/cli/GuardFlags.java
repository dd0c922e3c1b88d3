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

  @Option(
      names = "--key-loss",
      paramLabel = "N%|on|off|warn",
      description = "Stop a run that lacks more than this share of the stored keys.")
  @Nullable String keyLoss;

  @Option(
      names = "--lost-column",
      paramLabel = "on|off|warn",
      description = "Stop a run that lacks a column which the last one filled.")
  @Nullable String lostColumn;

  @Option(
      names = "--growth",
      paramLabel = "N%|on|off|warn",
      description = "Stop a run that would add more than this share.")
  @Nullable String growth;

  @Option(
      names = "--erosion",
      paramLabel = "N%|on|off|warn",
      description = "Stop a run that ends this far below the recent peak.")
  @Nullable String erosion;

  @Option(
      names = "--volume",
      paramLabel = "on|off|warn",
      description = "Stop a run whose row count is far from the forecast.")
  @Nullable String volume;

  Map<Guard, String> changes() {
    Map<Guard, String> changes = new EnumMap<>(Guard.class);
    for (Guard guard : Guard.values()) {
      String change =
          switch (guard) {
            case EMPTY_SOURCE -> emptySource;
            case DELETE_RATIO -> deleteRatio;
            case KEY_LOSS -> keyLoss;
            case LOST_COLUMN -> lostColumn;
            case GROWTH -> growth;
            case EROSION -> erosion;
            case VOLUME -> volume;
          };
      Optional.ofNullable(change).ifPresent(given -> changes.put(guard, given));
    }
    return changes;
  }
}
