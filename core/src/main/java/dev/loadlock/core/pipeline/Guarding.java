package dev.loadlock.core.pipeline;

import dev.loadlock.core.gate.Background;
import dev.loadlock.core.gate.Guard;
import dev.loadlock.core.gate.GuardSetting;
import dev.loadlock.core.gate.Guards;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.Past;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.Write;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers what a run's guards need, and nothing for a guard that is off. */
record Guarding(Attempt attempt, Preset preset, Write write) {
  /** A day that is loaded again is meant to grow. */
  Guards guards() {
    Guards guards = attempt.guards();
    if (preset.feeding().filter(feeding -> !feeding.reopened().isEmpty()).isEmpty()) {
      return guards;
    }
    Map<Guard, GuardSetting> chosen = new HashMap<>(guards.chosen());
    chosen.put(Guard.GROWTH, guards.of(Guard.GROWTH).changedTo("off").orElseThrow());
    return guards.choosing(chosen);
  }

  Background background(Claim claim) {
    LocalDate date = attempt.parameters().date();
    boolean looksBack =
        claim.state().exists()
            && Stream.of(Guard.LOST_COLUMN, Guard.EROSION, Guard.VOLUME).anyMatch(this::isJudged);
    return new Background(
        attempt.load().name(),
        date,
        preset.layout().shape().filled(),
        preset.layout().absent(),
        isJudged(Guard.KEY_LOSS) ? lostKeys() : Optional.empty(),
        looksBack ? claim.past(write.sourceSystem(), date) : Past.NONE);
  }

  private boolean isJudged(Guard guard) {
    return attempt.guards().isJudged(guard, write);
  }

  private Optional<Measure.LostKeys> lostKeys() {
    return Optional.of(preset.uniqueKey())
        .filter(key -> !key.isEmpty() && !preset.layout().shape().columns().isEmpty())
        .map(key -> new Measure.LostKeys(key.stream().map(this::loadedAs).toList()));
  }

  // A pattern that pairs no rows does not otherwise need its table's key.
  private String loadedAs(String part) {
    return preset.layout().shape().loaded().stream()
        .filter(part::equalsIgnoreCase)
        .min(Comparator.comparing(name -> !name.equals(part)))
        .orElseThrow(
            () ->
                new RunFailure(
                    "guards.key_loss needs the column %s of unique_key, which is not loaded. Load it, or turn that guard off."
                        .formatted(part)));
  }
}
