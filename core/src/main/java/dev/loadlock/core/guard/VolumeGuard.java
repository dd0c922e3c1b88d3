package dev.loadlock.core.guard;

import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.write.Write;
import java.util.Optional;

/** Stops a run whose row count is far from what earlier dates predict. */
public final class VolumeGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
          "volume",
          "Volume",
          "The row count is far from the forecast. Not for a window or range.",
          GuardSetting.Mode.WARN);

  @Override
  public Rule rule() {
    return RULE;
  }

  @Override
  public boolean watches(Write write) {
    return write.takesEverything();
  }

  @Override
  public boolean looksBack() {
    return true;
  }

  @Override
  public Optional<String> judge(GuardedRun run) {
    return run.guardContext()
        .past()
        .forecast(run.guardContext().date())
        .filter(forecast -> forecast.isSeasoned() && !forecast.allows(run.counts().staged()))
        .map(forecast -> "For " + run.scope() + ", published runs predict " + forecast.explain());
  }
}
