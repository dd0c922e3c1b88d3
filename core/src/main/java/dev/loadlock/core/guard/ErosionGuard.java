package dev.loadlock.core.guard;

import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.write.Write;
import java.util.Optional;

/** Stops a run that would leave its scope more than a share below its recent peak. */
public final class ErosionGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
              "erosion",
              "Erosion",
              "The table is far below its recent peak. Not for a window or range.",
              GuardSetting.Mode.WARN)
          .withLimit(50);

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
        .peak()
        .flatMap(
            peak -> {
              long rows = peak.scopeRows().orElseThrow();
              return run.excess(rows - run.counts().staged(), rows)
                  .map(
                      below ->
                          "Publishing would leave %s %s below the peak of %s, from the run for %s"
                              .formatted(run.scope(), below, Words.number(rows), peak.date()));
            });
  }
}
