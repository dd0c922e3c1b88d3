package dev.loadlock.core.guard;

import dev.loadlock.core.gate.Background;
import dev.loadlock.core.gate.GuardSetting;
import dev.loadlock.core.gate.Rule;
import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Optional;

/** Stops a run whose source lacks a column that the load's last run filled. */
public final class LostColumnGuard implements Guard {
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
    Background background = run.background();
    List<String> lost =
        background.past().columnsOf(background.load()).stream()
            .filter(background.absent()::contains)
            .map(Words::printable)
            .toList();
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "It lacks the %s %s, which the last published run filled"
                .formatted(lost.size() == 1 ? "column" : "columns", String.join(", ", lost)));
  }
}
