package dev.loadlock.core.gate;

import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Commit;
import dev.loadlock.core.target.Write;
import dev.loadlock.core.text.Words;
import dev.loadlock.core.warehouse.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Judges the batches of one stage. */
public final class Gate {
  /** How strictly a run is judged. Checks apply in every mode. */
  public enum Mode {
    ENFORCE,
    SKIP_GUARDS,
    /** Guards only report, and nothing is cleared. */
    TEST
  }

  private final Checks checks;
  private final Mode mode;
  private final Footprint footprint;
  private final List<Finding> trippedGuards = new ArrayList<>();
  private final List<Finding> guardWarnings = new ArrayList<>();

  /**
   * Judges the guards, which see the whole run however many batches it has.
   *
   * @param measured the counts of all the staged rows, and of the whole scope of {@code planned}
   */
  public Gate(
      Checks checks,
      Guards guards,
      Mode mode,
      TableName table,
      Write planned,
      Measures measured,
      Background background) {
    Write write = planned.guarded();
    Measures run = planned.removes() ? measured.ofWholeTable() : measured;
    this.checks = checks;
    this.mode = mode;
    footprint =
        new Footprint(
            background.load(),
            background.date(),
            write.takesEverything() ? OptionalLong.of(run.staged()) : OptionalLong.empty(),
            run.staged() > 0 ? background.filled() : List.of(),
            mode == Mode.SKIP_GUARDS);
    Scope scope = Scope.of(write);
    // An empty extract is for the empty-source guard alone, unless that would only warn.
    boolean isSettled =
        run.staged() == 0
            && write.deletesWhatIsMissing()
            && guards.of(Guard.EMPTY_SOURCE).mode() != GuardSetting.Mode.WARN;
    for (Guard guard : Guard.values()) {
      if (guards.isJudged(guard, write) && (!isSettled || guard == Guard.EMPTY_SOURCE)) {
        GuardSetting setting = guards.of(guard);
        List<Finding> findings =
            setting.mode() == GuardSetting.Mode.WARN ? guardWarnings : trippedGuards;
        guard
            .judge(run, background, setting, scope.name())
            .map(
                effect ->
                    "the source returned %s for %s%s, which has %s. %s"
                        .formatted(
                            write.describe(run.staged()),
                            table,
                            scope.part(),
                            Words.number(run.scope()),
                            effect))
            .ifPresent(text -> findings.add(new Finding(Finding.GUARD_PREFIX + guard.key(), text)));
      }
    }
    // Beside a drop that is too large for one run, a warning of erosion says nothing new.
    if (trippedGuards.stream().anyMatch(finding -> finding.isFrom(Guard.DELETE_RATIO))) {
      guardWarnings.removeIf(finding -> finding.isFrom(Guard.EROSION));
    }
  }

  public Verdict judge(Commit commit, Measures batch) {
    List<Finding> blocking = new ArrayList<>(mode == Mode.ENFORCE ? trippedGuards : List.of());
    List<Finding> warnings = new ArrayList<>(guardWarnings);
    blocking.addAll(checks.blocking(batch));
    warnings.addAll(checks.warnings(batch));
    boolean cleared = blocking.isEmpty() && mode != Mode.TEST;
    return new Verdict(
        blocking,
        warnings,
        mode == Mode.ENFORCE ? List.of() : List.copyOf(trippedGuards),
        cleared ? Optional.of(new Clearance(commit.leaving(footprint), batch)) : Optional.empty());
  }

  /** How messages speak of a write's scope: after its table's name, and on its own. */
  private record Scope(String part, String name) {
    static Scope of(Write write) {
      String part = "";
      String scope = "the whole table";
      if (write instanceof Write.ReplaceRange replace) {
        part = " in the range " + replace.range();
        scope = "that range";
      } else if (write.sourceSystem().isPresent()) {
        Optional<Window> window =
            write instanceof Write.ReplaceSystem replace
                ? replace.period().map(Write.Period::window)
                : Optional.empty();
        part =
            " (source system "
                + write.sourceSystem().get()
                + window.map(days -> ", in " + days).orElse("")
                + ")";
        scope =
            window.isPresent()
                ? "that window"
                : "that source system's " + (write.deletes() ? "rows" : "active rows");
      }
      return new Scope(part, scope);
    }
  }
}
