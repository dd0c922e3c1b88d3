package dev.loadlock.core.gate;

import dev.loadlock.core.text.Words;
import java.util.Optional;

/**
 * How one guard or drift rule is set.
 *
 * @param limit of a guard that has one; it is remembered while the guard is off
 */
public record GuardSetting(Mode mode, Optional<Percent> limit) {
  /** What tripping the guard does, the strictest first. */
  public enum Mode {
    ON,
    WARN,
    OFF
  }

  /** A Boolean or a String of a project file or of JSON, as {@link #changedTo} takes it. */
  public static String spell(Object value) {
    return value instanceof Boolean on ? (on ? "on" : "off") : value.toString();
  }

  /** This setting after {@code on}, {@code off}, {@code warn} or a limit. Empty for other text. */
  public Optional<GuardSetting> changedTo(String text) {
    for (Mode other : Mode.values()) {
      if (Words.keyword(other).equals(text)) {
        return Optional.of(new GuardSetting(other, limit));
      }
    }
    return limit
        .flatMap(old -> Percent.parse(text))
        .map(newLimit -> new GuardSetting(Mode.ON, Optional.of(newLimit)));
  }

  /**
   * Whether something that {@code other} stops, or warns of, could pass more quietly under this.
   */
  public boolean isWeakerThan(GuardSetting other) {
    return mode.compareTo(other.mode) > 0
        || (other.mode != Mode.OFF
            && limit.map(Percent::value).orElse(0) > other.limit.map(Percent::value).orElse(0));
  }

  /** As a project file spells it: a Boolean or a String. */
  public Object value() {
    return switch (mode) {
      case OFF -> false;
      case WARN -> "warn";
      case ON -> limit.<Object>map(Percent::toString).orElse(true);
    };
  }

  /** {@code On (50%)}. */
  @Override
  public String toString() {
    String shownLimit = limit.map(percent -> " (" + percent + ")").orElse("");
    return switch (mode) {
      case OFF -> "Off";
      case WARN -> "Warn" + shownLimit;
      case ON -> "On" + shownLimit;
    };
  }
}
