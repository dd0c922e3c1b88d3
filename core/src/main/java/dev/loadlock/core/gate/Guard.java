package dev.loadlock.core.gate;

import dev.loadlock.core.text.Words;
import java.util.Optional;

/** A rule that stops a run whose source looks wrong. A person can skip it for one run. */
public enum Guard {
  /** Stops a run that staged nothing for a scope that holds rows. */
  EMPTY_SOURCE("Empty source", new GuardSetting(GuardSetting.Mode.ON, Optional.empty())) {
    @Override
    Optional<String> judge(Measures run, GuardSetting setting) {
      return run.staged() == 0 && run.scope() > 0
          ? Optional.of("Publishing would empty")
          : Optional.empty();
    }
  },

  /** Stops a run that would remove more than a share of its scope. */
  DELETE_RATIO(
      "Delete ratio", new GuardSetting(GuardSetting.Mode.ON, Optional.of(new Percent(50)))) {
    @Override
    Optional<String> judge(Measures run, GuardSetting setting) {
      Percent limit = setting.limit().orElseThrow();
      // An empty extract is for the empty-source guard alone.
      return run.staged() > 0 && limit.isExceededBy(run.wouldRemove(), run.scope())
          ? Optional.of(
              "Publishing would remove %s (%s) of"
                  .formatted(
                      Words.number(run.wouldRemove()),
                      limit.describeExcess(run.wouldRemove(), run.scope())))
          : Optional.empty();
    }
  };

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A record of immutable values.
  private final GuardSetting byDefault;

  Guard(String title, GuardSetting byDefault) {
    this.title = title;
    this.byDefault = byDefault;
  }

  /** The start of a sentence that the scope completes, if the run trips this guard. */
  abstract Optional<String> judge(Measures run, GuardSetting setting);

  /** Its key in {@code guards}. */
  public String key() {
    return Words.keyword(this);
  }

  public String title() {
    return title;
  }

  public GuardSetting byDefault() {
    return byDefault;
  }
}
