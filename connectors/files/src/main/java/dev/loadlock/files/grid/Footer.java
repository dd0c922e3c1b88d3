package dev.loadlock.files.grid;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.typing.Look;
import dev.loadlock.files.typing.Profile;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells totals and notes at the end of a grid from data. It leaves out only what proves to be no
 * data, and refuses what may be either: a lone line is also how an export that broke off ends.
 */
final class Footer {
  private static final int WORDS_OF_A_SENTENCE = 4;
  private static final Pattern ERROR =
      Pattern.compile(
          "(?i)\\b(error|exception|fatal|fail(ed|ure)|aborted|truncated|timed? ?out|incomplete|exceed\\w*|only the first)\\b");

  /** Opens the data above a line again. */
  @FunctionalInterface
  interface Rereader {
    RowCursor above(long line) throws IOException;
  }

  private enum Verdict {
    DATA,
    FOOTER,
    DOUBTFUL
  }

  private final Layout layout;
  private final Rereader rereader;
  private final boolean isLabelled;

  Footer(Layout layout, Rereader rereader) {
    this.layout = layout;
    this.rereader = rereader;
    this.isLabelled = layout.body().stream().filter(row -> row.cell(0).isBlank()).count() < 2;
  }

  /** Whether the row would have to be judged if no data came after it. */
  boolean mayInclude(SampleRow row) {
    return kindOf(row) != LastRow.DATA;
  }

  /**
   * How many of these last rows are a footer.
   *
   * @param rowsAbove the data before the first of them
   */
  int count(List<SampleRow> last, long rowsAbove, RowCursor cursor) throws IOException {
    for (int start = 0; start < last.size(); start++) {
      List<SampleRow> rest = last.subList(start, last.size());
      Verdict verdict = judge(rest);
      if (verdict == Verdict.DOUBTFUL
          || (verdict == Verdict.FOOTER && !rest.stream().skip(1).allMatch(this::mayFollow))) {
        throw doubtful(rest, "looks like a total or a note, but may be data", cursor);
      }
      if (verdict == Verdict.FOOTER) {
        refuseBadNews(rest, rowsAbove + start, cursor);
        return rest.size();
      }
    }
    return 0;
  }

  private LastRow kindOf(SampleRow row) {
    return LastRow.of(row, layout.names().size(), isLabelled);
  }

  private Verdict judge(List<SampleRow> rest) throws IOException {
    SampleRow row = rest.get(0);
    ColumnLooks usual =
        new ColumnLooks(layout.body().stream().filter(other -> other.line() < row.line()).toList());
    int first = row.cells().indexOf(row.filled().get(0));
    boolean isOutOfPlace =
        usual.labels(row, 1).contains(first)
            || (row.afterBlank() && usual.rows().stream().skip(1).noneMatch(SampleRow::afterBlank));
    boolean loneIsUsual =
        usual.rows().stream()
            .anyMatch(other -> other.filled().size() == 1 && !other.cell(first).isBlank());
    return switch (kindOf(row)) {
      case TOTAL -> judgeTotal(row, usual, first, isOutOfPlace);
      case NEAR_TOTAL ->
          addsUp(row, first) ? Verdict.FOOTER : isOutOfPlace ? Verdict.DOUBTFUL : Verdict.DATA;
      // Each such row costs a pass, and only the last can be a total.
      case UNLABELLED ->
          rest.stream().skip(1).allMatch(this::mayFollow) && addsUp(row, 0)
              ? Verdict.DOUBTFUL
              : Verdict.DATA;
      case NOTE -> {
        if (layout.names().size() < 2) {
          yield isOutOfPlace || LastRow.statedRows(row).isPresent() ? Verdict.FOOTER : Verdict.DATA;
        }
        boolean fillsRow = row.filled().size() == layout.names().size();
        yield isOutOfPlace || row.isRule() || !(loneIsUsual || fillsRow)
            ? Verdict.FOOTER
            : Verdict.DOUBTFUL;
      }
      case STATISTIC -> isOutOfPlace ? Verdict.DOUBTFUL : Verdict.DATA;
      case LONE -> {
        boolean isProse =
            isSentence(row.cell(first))
                && !loneIsUsual
                && usual.rows().stream().noneMatch(other -> isSentence(other.cell(first)));
        // A row that is too short gets the message for one that is cut off.
        boolean isShort =
            layout.edge() == Edge.STRICT
                && !layout.settings().shortRows()
                && row.width() < layout.width();
        yield (isOutOfPlace || isProse) && !isShort && !usual.alike(row).contains(first)
            ? Verdict.DOUBTFUL
            : Verdict.DATA;
      }
      case DATA -> Verdict.DATA;
    };
  }

  private Verdict judgeTotal(SampleRow row, ColumnLooks usual, int first, boolean isOutOfPlace)
      throws IOException {
    int label = LastRow.totalCell(row).orElseThrow();
    boolean hasGap =
        IntStream.range(0, layout.names().size())
            .anyMatch(cell -> row.cell(cell).isBlank() && usual.isAlwaysFilled(cell));
    boolean inSample =
        usual.rows().stream().anyMatch(other -> other.cell(label).equals(row.cell(label)));
    RowsAbove above =
        inSample
            ? new RowsAbove(0, false, true)
            : RowsAbove.of(row, label, rereader.above(row.line()));
    if (above.hasLabel()) {
      // It is a category, as beside Male and Female, or else the last of several subtotals.
      return isOutOfPlace || usual.labels(row, HeaderClues.MOST).contains(label)
          ? Verdict.DOUBTFUL
          : Verdict.DATA;
    }
    boolean onlyNumbers =
        row.filled().size() > 1 && row.filled().stream().skip(1).noneMatch(Profile::isLabel);
    if (above.adds() && (above.rows() > 1 || (label == first && onlyNumbers))) {
      return Verdict.FOOTER;
    }
    return label == first && (onlyNumbers || hasGap || isOutOfPlace)
        ? Verdict.DOUBTFUL
        : Verdict.DATA;
  }

  private boolean addsUp(SampleRow row, int label) throws IOException {
    if (layout.body().stream()
        .anyMatch(other -> other.line() < row.line() && kindOf(other) == kindOf(row))) {
      return false;
    }
    RowsAbove above = RowsAbove.of(row, label, rereader.above(row.line()));
    return above.adds()
        && above.rows() > 1
        && !above.hasLabel()
        && row.filled().stream()
            .anyMatch(cell -> Look.of(cell).isQuantity() && cell.matches(".*[1-9].*"));
  }

  /** Whether a row belongs to a footer that has begun above it. */
  private boolean mayFollow(SampleRow row) {
    return switch (kindOf(row)) {
      case TOTAL, STATISTIC, NOTE -> true;
      case LONE -> Look.of(row.filled().get(0)).kind() != Look.Kind.NUMBER;
      case NEAR_TOTAL, UNLABELLED, DATA -> false;
    };
  }

  private void refuseBadNews(List<SampleRow> footer, long rows, RowCursor cursor) {
    for (SampleRow row : footer) {
      long stated = LastRow.statedRows(row).orElse(rows);
      if (stated != rows) {
        throw doubtful(
            footer,
            "starts a footer that speaks of %s, but the file has %s"
                .formatted(Words.count(stated, "row"), Words.number(rows)),
            cursor);
      }
      if (ERROR.matcher(String.join(" ", row.filled())).find()) {
        throw doubtful(
            footer,
            "starts a footer that speaks of an error or a limit, so rows may be missing",
            cursor);
      }
    }
  }

  private RunFailure doubtful(List<SampleRow> footer, String why, RowCursor cursor) {
    return new RunFailure(
        "%s %s. To leave out the last %s, set %s = %d; to load %s, set it to 0."
            .formatted(
                cursor.place(footer.get(0).line()),
                why,
                footer.size() == 1 ? "row" : Words.count(footer.size(), "row"),
                layout.settings().name("skip_footer"),
                footer.size(),
                footer.size() == 1 ? "that too" : "those too"));
  }

  private static boolean isSentence(String text) {
    return text.strip().chars().filter(character -> character == ' ').count() + 1
        >= WORDS_OF_A_SENTENCE;
  }
}
