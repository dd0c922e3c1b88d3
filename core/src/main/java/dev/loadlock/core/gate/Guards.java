package dev.loadlock.core.gate;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Map;

/** A load's guards. One that {@code chosen} leaves out has its default. */
public record Guards(Map<Guard, GuardSetting> chosen) {
  public static final Guards DEFAULT = new Guards(Map.of());

  public GuardSetting of(Guard guard) {
    return chosen.getOrDefault(guard, guard.byDefault());
  }

  /** {@code Empty source: On · Delete ratio: On (50%)}. */
  public String summary() {
    return Arrays.stream(Guard.values())
        .map(guard -> guard.title() + ": " + of(guard))
        .collect(joining(" · "));
  }
}
