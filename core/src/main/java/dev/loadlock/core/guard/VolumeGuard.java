package dev.loadlock.core.guard;

import dev.loadlock.core.gate.GuardSetting;
import dev.loadlock.core.gate.Rule;
import dev.loadlock.core.target.Write;
import java.util.Optional;

/** Stops a run whose row count is far from what earlier dates predict. */
public final class VolumeGuard implements Guard {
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
    return run.background()
        .past()
        .forecast(run.background().date())
        .filter(forecast -> forecast.isSeasoned() && !forecast.allows(run.counts().staged()))
        .map(forecast -> "For " + run.scope() + ", published runs predict " + forecast.explain());
  }
}
