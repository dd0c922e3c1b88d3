package dev.loadlock.core.gate;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.target.Write;
import java.util.Arrays;
import java.util.Map;

/**
 * A load's guards. One that {@code chosen} leaves out has its default.
 *
 * @param keyLossByDefault the mode that {@code key_loss} then has, which depends on the load
 */
public record Guards(Map<Guard, GuardSetting> chosen, GuardSetting.Mode keyLossByDefault) {
  public static final Guards DEFAULT = new Guards(Map.of(), GuardSetting.Mode.OFF);

  /** Other choices, for the same load. */
  public Guards choosing(Map<Guard, GuardSetting> settings) {
    return new Guards(settings, keyLossByDefault);
  }

  public GuardSetting of(Guard guard) {
    return chosen.getOrDefault(guard, defaultOf(guard));
  }

  public GuardSetting defaultOf(Guard guard) {
    return guard == Guard.KEY_LOSS
        ? new GuardSetting(keyLossByDefault, guard.byDefault().limit())
        : guard.byDefault();
  }

  /** Whether a guard is not off, and has anything to say of this write. */
  public boolean isJudged(Guard guard, Write write) {
    return guard.watches(write) && of(guard).mode() != GuardSetting.Mode.OFF;
  }

  /**
   * {@code Empty source: On · Delete ratio: On (50%)}, and each further guard that is not at its
   * default.
   */
  public String summary() {
    return Arrays.stream(Guard.values())
        .filter(
            guard -> guard.isMain() || !of(guard).toString().equals(defaultOf(guard).toString()))
        .map(guard -> guard.title() + ": " + of(guard))
        .collect(joining(" · "));
  }
}
