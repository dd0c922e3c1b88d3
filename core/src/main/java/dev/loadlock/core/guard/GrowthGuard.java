package dev.loadlock.core.guard;

import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.write.Write;
import java.util.List;
import java.util.Optional;

/**
 * Stops a run that would add more than a share to a scope that holds rows. A range or a window is
 * meant to gain rows at its end, so there it judges only those before the last stored value.
 */
public final class GrowthGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
              "growth",
              "Growth",
              "The table would grow by more than the limit.",
              GuardSetting.Mode.WARN)
          .withLimit(80);

  @Override
  public Rule rule() {
    return RULE;
  }

  @Override
  public List<Measure> measures(Write write, GuardContext guardContext) {
    return List.copyOf(settled(write).stream().toList());
  }

  @Override
  public Optional<String> judge(GuardedRun run) {
    Optional<Tally> settled = settled(run.write()).map(run.counts()::of);
    long staged = settled.map(Tally::count).orElse(run.counts().staged());
    long stored = settled.map(Tally::outOf).orElse(run.counts().scope());
    return run.excess(staged - stored, stored)
        .map(
            added ->
                "Publishing would add "
                    + added
                    + " to "
                    + run.scope()
                    + (settled.isPresent() ? ", before its last stored value" : ""));
  }

  private static Optional<Measure.SettledRows> settled(Write write) {
    return write.replacedRange().map(range -> new Measure.SettledRows(range.column()));
  }
}
