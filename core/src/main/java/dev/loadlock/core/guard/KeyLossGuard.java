package dev.loadlock.core.guard;

import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableShape;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.write.Write;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Stops a run that lacks more than a share of its scope's keys, however many rows it has. */
public final class KeyLossGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
              "key_loss",
              "Key loss",
              "More stored keys than the limit are missing.",
              GuardSetting.Mode.ON)
          .withLimit(50)
          .needingKey();

  @Override
  public Rule rule() {
    return RULE;
  }

  @Override
  public List<Measure> measures(Write write, GuardContext guardContext) {
    return List.copyOf(lostKeys(guardContext).stream().toList());
  }

  @Override
  public Optional<String> judge(GuardedRun run) {
    return lostKeys(run.guardContext())
        .flatMap(
            keys -> {
              Tally lost = run.counts().of(keys);
              return run.excess(lost.count(), lost.outOf())
                  .map(
                      share ->
                          lost.withExamples(
                              "Publishing would lose %s of the %s %s of %s"
                                  .formatted(
                                      share,
                                      Words.count(lost.outOf(), "key"),
                                      Tally.inParentheses(keys.columns()),
                                      run.scope())));
            });
  }

  private static Optional<Measure.LostKeys> lostKeys(GuardContext guardContext) {
    return Optional.of(guardContext.key())
        .filter(key -> !key.isEmpty() && !guardContext.shape().columns().isEmpty())
        .map(
            key ->
                new Measure.LostKeys(
                    key.stream().map(part -> loadedAs(part, guardContext.shape())).toList()));
  }

  // A pattern that pairs no rows does not otherwise need its table's key.
  private static String loadedAs(String part, TableShape shape) {
    return shape.loaded().stream()
        .filter(part::equalsIgnoreCase)
        .min(Comparator.comparing(name -> !name.equals(part)))
        .orElseThrow(
            () ->
                new RunFailure(
                    "guards.key_loss needs the column %s of unique_key, which is not loaded. Load it, or turn that guard off."
                        .formatted(part)));
  }
}
