package dev.loadlock.core.gate;

import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Words;
import java.util.List;
import java.util.Optional;

/** A rule that stops a run whose source looks wrong. A person can skip it for one run. */
public enum Guard {
  /** Stops a run that staged nothing for a scope that holds rows. */
  EMPTY_SOURCE("Empty source", GuardSetting.Mode.ON) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
      return run.staged() == 0 && run.scope() > 0
          ? Optional.of("Publishing would empty " + scope)
          : Optional.empty();
    }
  },

  /** Stops a run that would remove more than a share of its scope. */
  DELETE_RATIO("Delete ratio", GuardSetting.Mode.ON, 50) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
      return excess(run.wouldRemove(), run.scope(), setting)
          .map(removed -> "Publishing would remove " + removed + " of " + scope);
    }
  },

  /** Stops a run that lacks more than a share of its scope's keys, however many rows it has. */
  KEY_LOSS("Key loss", GuardSetting.Mode.OFF, 50) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
      return background
          .keys()
          .flatMap(
              keys -> {
                Tally lost = run.of(keys);
                return excess(lost.count(), lost.outOf(), setting)
                    .map(
                        share ->
                            lost.withExamples(
                                "Publishing would lose %s of the %s %s of %s"
                                    .formatted(
                                        share,
                                        Words.count(lost.outOf(), "key"),
                                        Tally.inParentheses(keys.columns()),
                                        scope)));
              });
    }
  },

  /** Stops a run whose source lacks a column that the load's last run filled. */
  LOST_COLUMN("Lost column", GuardSetting.Mode.ON) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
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
  },

  /** Stops a run that would add more than a share to a scope that holds rows. */
  GROWTH("Growth", GuardSetting.Mode.WARN, 80) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
      return excess(run.staged() - run.scope(), run.scope(), setting)
          .map(added -> "Publishing would add " + added + " to " + scope);
    }
  },

  /** Stops a run that would leave its scope more than a share below its recent peak. */
  EROSION("Erosion", GuardSetting.Mode.WARN, 50) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
      return background
          .past()
          .peak()
          .flatMap(
              peak -> {
                long rows = peak.scopeRows().orElseThrow();
                return excess(rows - run.staged(), rows, setting)
                    .map(
                        below ->
                            "Publishing would leave %s %s below the peak of %s, from the run for %s"
                                .formatted(scope, below, Words.number(rows), peak.date()));
              });
    }
  },

  /** Stops a run whose row count is far from what earlier dates predict. */
  VOLUME("Volume", GuardSetting.Mode.WARN) {
    @Override
    Optional<String> judge(
        Measures run, Background background, GuardSetting setting, String scope) {
      return background
          .past()
          .forecast(background.date())
          .filter(forecast -> !forecast.allows(run.staged()))
          .map(forecast -> "For " + scope + ", published runs predict " + forecast.explain());
    }
  };

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A record of immutable values.
  private final GuardSetting byDefault;

  Guard(String title, GuardSetting.Mode mode) {
    this.title = title;
    byDefault = new GuardSetting(mode, Optional.empty());
  }

  Guard(String title, GuardSetting.Mode mode, int limit) {
    this.title = title;
    byDefault = new GuardSetting(mode, Optional.of(new Percent(limit)));
  }

  /** A sentence about {@code scope}, without its full stop, if the run trips this guard. */
  abstract Optional<String> judge(
      Measures run, Background background, GuardSetting setting, String scope);

  /** {@code 1,517 (65.6%; the limit is 50%)}, if that is over the limit. */
  private static Optional<String> excess(long part, long whole, GuardSetting setting) {
    Percent limit = setting.limit().orElseThrow();
    return whole > 0 && limit.isExceededBy(part, whole)
        ? Optional.of(Words.number(part) + " (" + limit.describeExcess(part, whole) + ")")
        : Optional.empty();
  }

  /** Whether it has anything to say of a write. */
  public boolean watches(Write planned) {
    Write write = planned.guarded();
    return switch (this) {
      case DELETE_RATIO -> write.deletesWhatIsMissing() || write.deletesWhatIsNamed();
      case EROSION, VOLUME -> write.takesEverything();
      case EMPTY_SOURCE, KEY_LOSS, LOST_COLUMN, GROWTH -> write.deletesWhatIsMissing();
    };
  }

  /** Whether it is one of the two that every summary names. */
  public boolean isMain() {
    return this == EMPTY_SOURCE || this == DELETE_RATIO;
  }

  /** Its key in {@code guards}. */
  public String key() {
    return Words.keyword(this);
  }

  public String title() {
    return title;
  }

  /** For one load, see {@link Guards#defaultOf}. */
  public GuardSetting byDefault() {
    return byDefault;
  }
}
