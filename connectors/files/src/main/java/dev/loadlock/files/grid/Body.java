package dev.loadlock.files.grid;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.content.Span;
import dev.loadlock.files.scan.Row;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.typing.CellKind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data rows of a grid: after the header, without blank rows and footer, all of one width. */
public final class Body implements RowCursor {
  private final RowCursor grid;
  private final Layout layout;
  private final long lastLineAbove;
  private final GridSettings settings;
  private final Deque<Row> heldBack = new ArrayDeque<>();
  private final Oddities oddities;
  private boolean plain = true;

  public Body(RowCursor grid, Layout layout) {
    this(grid, layout, layout.lastLineAbove());
  }

  private Body(RowCursor grid, Layout layout, long lastLineAbove) {
    this.grid = grid;
    this.layout = layout;
    this.lastLineAbove = lastLineAbove;
    this.settings = layout.settings();
    this.oddities = new Oddities(layout);
  }

  /** For a span of the grid. All but the first start somewhere below the header. */
  public static Body of(RowCursor grid, Layout layout, Span span) {
    return new Body(grid, layout, span.start() == 0 ? layout.lastLineAbove() : 0);
  }

  @Override
  public @Nullable Row next() throws IOException {
    Row row = settings.skipFooter() == 0 ? nextFilled() : nextAboveFooter();
    if (row != null) {
      if (layout.edge() == Edge.STRICT) {
        checkWidth(row);
      }
      oddities.noteRow(row);
      plain &= !settings.nullMarkers().apply(row);
    }
    return row;
  }

  @Override
  public String place(long line) {
    return grid.place(line);
  }

  @Override
  public void close() throws IOException {
    grid.close();
  }

  /** Whether a reader that only skips empty lines would have found the same rows so far. */
  public boolean isPlain() {
    return plain;
  }

  /** About rows that were loaded but may not be data. Ask at the end. */
  public List<String> warnings() {
    return oddities.warnings(grid);
  }

  private @Nullable Row nextAboveFooter() throws IOException {
    while (heldBack.size() <= settings.skipFooter()) {
      Row row = nextFilled();
      if (row == null) {
        return null;
      }
      heldBack.add(row.copy());
    }
    return heldBack.remove();
  }

  private @Nullable Row nextFilled() throws IOException {
    for (Row row = grid.next(); row != null; row = grid.next()) {
      if (row.line() <= lastLineAbove) {
        continue;
      }
      if (!isBlank(row)) {
        return row;
      }
      oddities.noteBlank(row);
      plain &= layout.width() > 1 && row.width() == 1 && row.kind(0) == CellKind.NULL;
    }
    return null;
  }

  private boolean isBlank(Row row) {
    for (int cell = 0; cell < row.width(); cell++) {
      if (!row.isBlank(cell)) {
        return false;
      }
    }
    // In a table of one column, "" is the only way to write an empty value.
    return layout.width() != 1 || row.width() != 1 || row.kind(0) != CellKind.QUOTED;
  }

  private void checkWidth(Row row) throws IOException {
    int names = layout.names().size();
    int expected = layout.width();
    for (int cell = names; cell < row.width(); cell++) {
      expected = row.isBlank(cell) ? expected : names;
    }
    if (row.width() != expected) {
      throw wrongWidth(row, expected);
    }
  }

  private RunFailure wrongWidth(Row row, int expected) {
    String advice =
        row.width() > expected
            ? "Put quotes around values that hold the delimiter, or set csv.delimiter; for title"
                + " rows, set csv.skip_rows."
            : "If the file is cut off, export it again; if it ends with a footer, set"
                + " csv.skip_footer.";
    String standard =
        !settings.columnNames().isEmpty()
            ? "csv.column_names has "
            : layout.hasHeader() && expected == layout.names().size()
                ? "the header has "
                : "the first row has ";
    return new RunFailure(
        place(row.line())
            + " has "
            + Words.count(row.width(), "field")
            + ", but "
            + standard
            + Words.number(expected)
            + ". "
            + advice);
  }
}
