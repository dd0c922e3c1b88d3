package dev.loadlock.files.workbook;

import java.util.BitSet;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes the formulas that nothing has calculated. A library stores no result for them, or 0. */
final class Formulas {
  private final boolean awaitCalculation;
  private final BitSet withoutResult = new BitSet();
  private final BitSet withZero = new BitSet();
  private boolean hasOtherResult;

  /** {@code awaitCalculation} says whether the workbook asks to be calculated when it is opened. */
  Formulas(boolean awaitCalculation) {
    this.awaitCalculation = awaitCalculation;
  }

  /** {@code result} is null if none is stored. */
  void note(long row, @Nullable String result) {
    if (result == null) {
      withoutResult.set((int) row);
    } else if (result.equals("0") || result.equals("0.0")) {
      withZero.set((int) row);
    } else {
      hasOtherResult |= !result.isEmpty();
    }
  }

  /** The first row that has one, below {@code above} and up to {@code last}. */
  OptionalInt firstUncalculated(long above, long last) {
    // A writer that has supplied some results means its zeros too.
    return Stream.of(withoutResult, withZero)
        .limit(awaitCalculation && !hasOtherResult ? 2 : 1)
        .mapToInt(rows -> rows.nextSetBit((int) above + 1))
        .filter(row -> row > 0 && row <= last)
        .min();
  }
}
