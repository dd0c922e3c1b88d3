package dev.loadlock.core.drift;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.core.gate.Guards;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What drift makes of one stage.
 *
 * @param deviations of the rules that are not off, with one for each cause
 * @param learned the history to commit with the rows, if they are published
 */
public record Drift(
    List<Deviation> deviations, DriftHistory learned, Optional<DriftReport> report) {
  /** For rows that drift does not look at. */
  public static Drift silent(DriftHistory learned) {
    return new Drift(List.of(), learned, Optional.empty());
  }

  /** {@code rules} are all of them, the most telling first. */
  public static Drift judge(
      DriftRun run,
      DriftHistory history,
      Profiler profiler,
      List<DriftRule> rules,
      Guards settings) {
    Delivery measured = Delivery.measure(run, history, profiler, needs(rules, settings));
    Delivery delivery =
        history.runs() > 0
            ? measured
            : measured
                .ofStoredRows()
                .map(stored -> measured.after(new Learning(stored, rules, List.of()).history()))
                .orElse(measured);
    // A rule that is off still claims its cause, or the next one would stop the run for it.
    List<Deviation> found =
        delivery.history().runs() == 0 ? List.of() : oneForEachCause(rules, delivery);
    List<Deviation> deviations =
        found.stream().filter(deviation -> settings.isOn(deviation.rule())).toList();
    return new Drift(
        deviations,
        new Learning(delivery, rules, found).history(),
        Optional.of(DriftReport.of(delivery, rules, deviations)));
  }

  public static Set<Need> needs(List<DriftRule> rules, Guards settings) {
    return rules.stream()
        .filter(rule -> settings.isOn(rule.rule()))
        .flatMap(rule -> rule.needs().stream())
        .collect(toSet());
  }

  /** Each column is told of once, and so are the rows, unless a second rule sees another cause. */
  private static List<Deviation> oneForEachCause(List<DriftRule> rules, Delivery delivery) {
    Map<Deviation, DriftRule> kept = new LinkedHashMap<>();
    for (DriftRule rule : rules) {
      for (Deviation found : rule.judge(delivery)) {
        if (kept.entrySet().stream()
            .noneMatch(
                earlier -> earlier.getKey().overlaps(found) && earlier.getValue().explains(rule))) {
          kept.put(found, rule);
        }
      }
    }
    return List.copyOf(kept.keySet());
  }
}
