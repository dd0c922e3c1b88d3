package dev.loadlock.core.gate;

/**
 * A rule that did not pass.
 *
 * @param rule such as {@code checks.unique} or {@code guards.delete_ratio}
 * @param message what was counted, without a full stop
 */
public record Finding(String rule, String message) {
  public static final String GUARD_PREFIX = "guards.";

  /** The rule of a table that differs from its source. */
  public static final String VERIFY = "verify";

  public boolean isGuard() {
    return rule.startsWith(GUARD_PREFIX);
  }

  boolean isFrom(Guard guard) {
    return rule.equals(GUARD_PREFIX + guard.key());
  }

  /** As a warning, which names its rule. */
  public String asWarning() {
    return rule + " failed: " + message + ".";
  }
}
