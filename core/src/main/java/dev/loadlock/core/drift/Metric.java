package dev.loadlock.core.drift;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A number that drift learns of a column or of a delivery.
 *
 * @param code stands for it in the stored format, so it never changes
 */
public record Metric<T>(
    char code, Unit unit, Scope scope, Function<T, Optional<Observation>> observer) {
  /** What its values are. Each is rounded, so that none gives away a cell. */
  public enum Unit {
    SHARE(0.001, 1),
    /** A decimal logarithm, which keeps two digits. */
    LEVEL(0.01, 6),
    /** The logarithm of a single value, which keeps less than one. */
    BOUND(0.1, 1),
    DAYS(1, 6);

    private final double grain;
    private final int remembered;

    Unit(double grain, int remembered) {
      this.grain = grain;
      this.remembered = remembered;
    }
  }

  /** The rows in which it means the same from run to run. */
  public enum Scope {
    /** All the rows of a table, or the new ones; each has a habit of its own. */
    VALUES,
    /** All that a run stages, however much or little that is. */
    STAGE,
    /** It is learned of the stage, and holds for any part of that too. */
    ANY
  }

  public static <T> Metric<T> share(
      char code, Scope scope, Function<T, Optional<Observation>> observer) {
    return new Metric<>(code, Unit.SHARE, scope, observer);
  }

  void teach(Map<Character, Habit> habits, Observation seen, boolean isVouched) {
    // Upwards, so that a share above zero stays so.
    double value = Math.ceil(seen.value() / unit.grain - 1e-6) * unit.grain;
    Habit habit = habits.get(code);
    habits.put(
        code, habit == null ? Habit.of(value) : habit.plus(value, unit.remembered, isVouched));
  }
}
