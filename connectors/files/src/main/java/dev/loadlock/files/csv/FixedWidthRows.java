package dev.loadlock.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.scan.Row;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.typing.CellKind;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts each line into fields of given numbers of characters, without the spaces that pad them. */
final class FixedWidthRows implements RowCursor {
  private final CsvRows lines;
  private final List<Integer> widths;
  private final Row row = new Row();

  FixedWidthRows(InputStream input, String label, List<Integer> widths, long skipLines) {
    this.lines =
        new CsvRows(
            input, label, new CsvDialect("\n", "", CsvDialect.Escape.DOUBLED, false, skipLines));
    this.widths = widths;
  }

  @Override
  public @Nullable Row next() throws IOException {
    Row line = lines.next();
    if (line == null) {
      return null;
    }
    byte[] bytes = line.bytes();
    row.begin(line.line(), bytes);
    int start = line.start(0);
    for (int width : widths) {
      int end = start;
      for (int i = 0; i < width && end < line.end(0); i++) {
        do {
          end++;
        } while (end < line.end(0) && (bytes[end] & 0xc0) == 0x80);
      }
      addTrimmed(bytes, start, end);
      start = end;
    }
    if (!new String(bytes, start, line.end(0) - start, UTF_8).replace("\u001a", "").isBlank()) {
      throw new RunFailure(
          "%s goes on after the %s of csv.widths. Widen or add a column; for title rows, set csv.skip_rows."
              .formatted(
                  place(line.line()),
                  Words.count(widths.stream().mapToLong(width -> width).sum(), "character")));
    }
    return row;
  }

  @Override
  public boolean mayBeNearEnd() {
    return lines.mayBeNearEnd();
  }

  @Override
  public String place(long line) {
    return lines.place(line);
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  private void addTrimmed(byte[] bytes, int from, int to) {
    int start = from;
    int end = to;
    while (start < end && bytes[start] == ' ') {
      start++;
    }
    while (end > start && bytes[end - 1] == ' ') {
      end--;
    }
    row.add(start == end ? CellKind.NULL : CellKind.BARE, start, end);
  }
}
