package dev.loadlock.core.drift;

import dev.loadlock.core.gate.Rule;
import dev.loadlock.core.guard.DeleteRatioGuard;
import dev.loadlock.core.guard.ErosionGuard;
import dev.loadlock.core.guard.GrowthGuard;
import dev.loadlock.core.guard.KeyLossGuard;
import dev.loadlock.core.guard.VolumeGuard;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One way in which a delivery is unlike its load's habit.
 *
 * @param columns those that it is about
 * @param message what came and what is usual, without a full stop
 * @param cause what most often lies behind it, as a sentence
 * @param guards those that watch for the same cause
 * @param isOfRows whether it is about which rows came, and not about their values
 */
public record Deviation(
    Rule rule,
    List<String> columns,
    String message,
    String cause,
    List<Rule> guards,
    boolean isOfRows) {
  private static final int NAMED_COLUMNS = 5;

  /** Of rows that are missing, for which a guard may have stopped the run too. */
  public static Deviation ofMissingRows(
      Rule rule, List<String> columns, String message, String cause) {
    return new Deviation(
        rule,
        columns,
        message,
        cause,
        List.of(DeleteRatioGuard.RULE, KeyLossGuard.RULE, VolumeGuard.RULE, ErosionGuard.RULE),
        true);
  }

  /** The same, of rows that are too many. */
  public static Deviation ofExtraRows(Rule rule, String message, String cause) {
    return new Deviation(
        rule, List.of(), message, cause, List.of(GrowthGuard.RULE, VolumeGuard.RULE), true);
  }

  /** One message for each rule: its first deviation, and the other columns that share it. */
  public static Map<Rule, String> byRule(List<Deviation> deviations) {
    Map<Rule, String> messages = new LinkedHashMap<>();
    for (Deviation first : deviations) {
      List<String> others =
          deviations.stream()
              .filter(other -> other.rule().equals(first.rule()))
              .flatMap(other -> other.columns().stream())
              .filter(column -> !first.columns().contains(column))
              .toList();
      messages.putIfAbsent(
          first.rule(),
          first.message()
              + (others.isEmpty() ? "" : "; likewise " + Phrases.some(others, NAMED_COLUMNS)));
    }
    return messages;
  }
}
