package dev.loadlock.files.grid;

import dev.loadlock.files.scan.Row;
import dev.loadlock.files.scan.RowCursor;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One of the first rows that are not blank.
 *
 * @param afterBlank whether a blank row comes before it
 */
public record SampleRow(long line, List<String> cells, boolean afterBlank) {
  private static final int MOST_ROWS = 100;
  private static final int MOST_BYTES = 4 << 20;

  /** Adds the cursor's first rows to {@code sample}, which keeps them if the cursor fails. */
  public static void collect(RowCursor cursor, List<SampleRow> sample) throws IOException {
    boolean afterBlank = false;
    long bytes = 0;
    while (sample.size() < MOST_ROWS && bytes < MOST_BYTES) {
      Row row = cursor.next();
      if (row == null) {
        return;
      }
      List<String> cells = IntStream.range(0, row.width()).mapToObj(row::text).toList();
      boolean blank = IntStream.range(0, row.width()).allMatch(row::isBlank);
      if (!blank) {
        sample.add(new SampleRow(row.line(), cells, afterBlank));
        bytes += cells.stream().mapToInt(cell -> cell.length() + 1).sum();
      }
      afterBlank = blank;
    }
  }

  public int width() {
    return cells.size();
  }

  /** The cells that are not blank. */
  public List<String> filled() {
    return cells.stream().filter(cell -> !cell.isBlank()).toList();
  }

  /** Empty also past the last cell. */
  String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }
}
