package dev.loadlock.core.guard;

import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.write.Write;
import java.util.Optional;

/** Stops a run that would remove more than a share of its scope. */
public final class DeleteRatioGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
              "delete_ratio",
              "Delete ratio",
              "The run would remove more than the limit.",
              GuardSetting.Mode.ON)
          .withLimit(50);

  @Override
  public Rule rule() {
    return RULE;
  }

  @Override
  public boolean watches(Write write) {
    return write.deletesWhatIsMissing() || write.deletesWhatIsNamed();
  }

  @Override
  public Optional<String> judge(GuardedRun run) {
    // Without a pairing only the counts are known, and new rows may hide more that go.
    return run.excess(run.counts().wouldRemove(), run.counts().scope())
        .map(
            removed ->
                "Publishing would remove "
                    + (run.counts().delta().isPresent() ? "" : "at least ")
                    + removed
                    + " of "
                    + run.scope());
  }
}
