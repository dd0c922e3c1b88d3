package dev.loadlock.files.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.files.scan.Row;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.typing.Amount;
import dev.loadlock.files.typing.DecimalMark;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/**
 * What the data above a row says about whether that row is its total.
 *
 * @param adds whether some column adds up to the row's number
 * @param hasLabel whether an earlier row has the same label
 */
record RowsAbove(long rows, boolean adds, boolean hasLabel) {
  // Published totals are often rounded apart from their rows.
  private static final BigDecimal TOLERANCE = new BigDecimal("0.001");

  /** Reads the rows above {@code total} again. */
  static RowsAbove of(SampleRow total, int labelCell, RowCursor above) throws IOException {
    List<Sum> sums = new ArrayList<>();
    for (int cell = 0; cell < total.width(); cell++) {
      for (DecimalMark mark : DecimalMark.values()) {
        BigDecimal stated = Amount.valueOf(total.cell(cell), mark);
        if (stated != null) {
          sums.add(new Sum(cell, mark, stated));
        }
      }
    }
    byte[] label = total.cell(labelCell).getBytes(UTF_8);
    long rows = 0;
    boolean hasLabel = false;
    try (above) {
      for (Row row = above.next(); row != null; row = above.next()) {
        rows++;
        hasLabel |= row.holds(labelCell, label);
        for (Sum sum : sums) {
          sum.add(row);
        }
      }
    }
    boolean onlyZeros = sums.stream().allMatch(sum -> sum.stated.signum() == 0);
    return new RowsAbove(
        rows,
        sums.stream().anyMatch(sum -> sum.matches() && (sum.stated.signum() != 0 || onlyZeros)),
        hasLabel);
  }

  private static final class Sum {
    private final int cell;
    private final DecimalMark mark;
    private final BigDecimal stated;
    private BigDecimal found = BigDecimal.ZERO;

    Sum(int cell, DecimalMark mark, BigDecimal stated) {
      this.cell = cell;
      this.mark = mark;
      this.stated = stated;
    }

    void add(Row row) {
      BigDecimal value = cell < row.width() ? Amount.valueOf(row.text(cell), mark) : null;
      found = value == null ? found : found.add(value, MathContext.DECIMAL128);
    }

    boolean matches() {
      return found.subtract(stated).abs().compareTo(stated.abs().multiply(TOLERANCE)) <= 0;
    }
  }
}
