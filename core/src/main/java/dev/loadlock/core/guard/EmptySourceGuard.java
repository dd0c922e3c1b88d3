package dev.loadlock.core.guard;

import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import java.util.Optional;

/** Stops a run that staged nothing for a scope that holds rows. */
public final class EmptySourceGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
          "empty_source",
          "Empty source",
          "No rows arrive, and the table has some.",
          GuardSetting.Mode.ON);

  @Override
  public Rule rule() {
    return RULE;
  }

  @Override
  public Optional<String> judge(GuardedRun run) {
    return run.counts().staged() == 0 && run.counts().scope() > 0
        ? Optional.of("Publishing would empty " + run.scope())
        : Optional.empty();
  }
}
