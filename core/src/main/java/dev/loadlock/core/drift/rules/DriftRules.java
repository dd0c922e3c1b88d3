package dev.loadlock.core.drift.rules;

import dev.loadlock.core.drift.Drift;
import dev.loadlock.core.drift.DriftRule;
import dev.loadlock.core.drift.Need;
import dev.loadlock.core.gate.Guards;
import java.util.List;
import java.util.Set;

/** Every drift rule. */
public final class DriftRules {
  /** Of two that see one cause, the earlier tells of it. */
  public static final List<DriftRule> ALL =
      List.of(
          new MissingColumnRule(),
          new SwappedColumnsRule(),
          new GarbageRule(),
          new NullsRule(),
          new ZerosRule(),
          new PlaceholderRule(),
          new ScaleRule(),
          new FormatRule(),
          new DuplicatesRule(),
          new RowCountRule(),
          new CutOffRule(),
          new DatesRule(),
          new OutlierRule(),
          new StaleRule(),
          new LostCategoryRule(),
          new LostKeysRule(),
          new RewrittenRule());

  private DriftRules() {}

  public static Set<Need> needs(Guards settings) {
    return Drift.needs(ALL, settings);
  }
}
