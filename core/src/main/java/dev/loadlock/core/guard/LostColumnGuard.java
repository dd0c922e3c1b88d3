package dev.loadlock.core.guard;

import dev.loadlock.core.rule.GuardSetting;
import dev.loadlock.core.rule.Rule;
import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Optional;

/** Stops a run whose source lacks a column that the load's last run filled. */
public final class LostColumnGuard implements GuardRule {
  public static final Rule RULE =
      Rule.of(
          "lost_column",
          "Lost column",
          "A column that was filled is gone from the source.",
          GuardSetting.Mode.ON);

  @Override
  public Rule rule() {
    return RULE;
  }

  @Override
  public boolean looksBack() {
    return true;
  }

  @Override
  public Optional<String> judge(GuardedRun run) {
    GuardContext guardContext = run.guardContext();
    List<String> lost =
        guardContext.past().columnsOf(guardContext.load()).stream()
            .filter(guardContext.absent()::contains)
            .map(Words::printable)
            .toList();
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "It lacks the %s %s, which the last published run filled"
                .formatted(lost.size() == 1 ? "column" : "columns", String.join(", ", lost)));
  }
}
