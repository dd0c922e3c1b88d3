package dev.loadlock.core.pipeline;

import dev.loadlock.core.drift.Need;
import dev.loadlock.core.drift.rules.DriftRules;
import dev.loadlock.core.gate.Background;
import dev.loadlock.core.gate.Guards;
import dev.loadlock.core.gate.Measure;
import dev.loadlock.core.gate.Past;
import dev.loadlock.core.guard.GrowthGuard;
import dev.loadlock.core.guard.Guard;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.Write;
import java.time.LocalDate;
import java.util.List;

/** Gathers what a run's guards need, and nothing for a guard that is off. */
record Guarding(Attempt attempt, Preset preset, Write write) {
  /** A day that is loaded again is meant to grow. */
  Guards guards() {
    return preset.feeding().filter(feeding -> !feeding.reopened().isEmpty()).isPresent()
        ? attempt.guards().turningOff(GrowthGuard.RULE)
        : attempt.guards();
  }

  Background background(Claim claim) {
    LocalDate date = attempt.parameters().date();
    boolean looksBack =
        guards().watching(write).stream().anyMatch(Guard::looksBack)
            || (write.takesEverything() && DriftRules.needs(guards()).contains(Need.PAST_COUNTS));
    return new Background(
        attempt.load().name(),
        date,
        preset.layout().shape(),
        preset.layout().absent(),
        preset.uniqueKey(),
        looksBack && claim.state().exists() ? claim.past(write.sourceSystem(), date) : Past.NONE);
  }

  List<Measure> measures(Background background) {
    return guards().watching(write).stream()
        .flatMap(guard -> guard.measures(write.guarded(), background).stream())
        .toList();
  }
}
