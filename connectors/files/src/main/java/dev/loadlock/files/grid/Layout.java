package dev.loadlock.files.grid;

import dev.loadlock.core.table.Heading;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.scan.Tally;
import dev.loadlock.files.typing.Profile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a grid's table starts, and what its columns are called. */
public final class Layout {
  private final GridSettings settings;
  private final Edge edge;
  private final List<SampleRow> titles;
  private final @Nullable SampleRow header;
  private final List<SampleRow> body;
  private final List<String> names;
  private final int width;

  /** {@code sample} starts after the rows that the user has asked to skip. */
  public Layout(List<SampleRow> sample, GridSettings settings, Edge edge) {
    this.settings = settings;
    this.edge = edge;
    boolean hasHeader = !sample.isEmpty() && hasHeader(sample.get(0), settings);
    int start = hasHeader && settings.skipRows().isEmpty() ? new Titles(sample, edge).count() : 0;
    this.titles = sample.subList(0, start);
    this.header = hasHeader ? sample.get(start) : null;
    this.body = sample.subList(hasHeader ? start + 1 : 0, sample.size());
    this.names = names(settings, header, sample);
    this.width = bodyWidth(names, body);
  }

  /** The number of fields in each row of the body. */
  public int width() {
    return width;
  }

  public int titleCount() {
    return titles.size();
  }

  public boolean hasHeader() {
    return header != null;
  }

  /** The share of the sampled table's rows, from 0 to 1, that have its width. */
  public double evenness() {
    long even = body.stream().filter(row -> row.width() == width).count();
    return body.isEmpty() ? 1 : (double) even / body.size();
  }

  /** Whether the table fills the grid, from its first line and in every field. */
  public boolean isBare() {
    return width == names.size()
        && settings.skipRows().orElse(0L) == 0
        && settings.skipFooter() == 0
        && (header == null || (header.line() == 1 && header.width() == width));
  }

  /** Whether every cell is a column, whatever its values. */
  public boolean keepsEveryCell() {
    return header == null || !names.contains("");
  }

  /** The cells that are columns: those with a name or a value. */
  public List<Integer> cells(Tally tally) {
    int count = edge == Edge.OPEN ? Math.max(names.size(), tally.width()) : names.size();
    return IntStream.range(0, count)
        .filter(
            cell ->
                (header == null && cell < names.size())
                    || !name(cell).isEmpty()
                    || !tally.profile(cell).isEmpty())
        .boxed()
        .toList();
  }

  public List<Heading> headings(List<Integer> cells) {
    int count = cells.isEmpty() ? 0 : cells.get(cells.size() - 1) + 1;
    List<Heading> all = Heading.of(IntStream.range(0, count).mapToObj(this::name).toList());
    return cells.stream().map(all::get).toList();
  }

  /** What was skipped above the header, and doubts about the header itself. */
  public List<String> warnings(RowCursor cursor, Workspace workspace) {
    List<String> warnings = new ArrayList<>();
    if (header == null) {
      return warnings;
    }
    if (!titles.isEmpty()) {
      warnings.add(
          cursor.place(header.line())
              + " was taken for the header, and "
              + Words.count(titles.size(), "title row")
              + " above it skipped"
              + workspace.aside(String.join(" ", titles.get(0).filled()))
              + ". Set "
              + settings.name("skip_rows")
              + " to confirm or correct this.");
    }
    if (settings.header().isEmpty() && !Titles.looksLikeHeader(header)) {
      warnings.add(
          cursor.place(header.line())
              + " was taken for the header, but has numbers or dates. Set "
              + settings.name("header")
              + " to false if it is data, or to true to confirm.");
    } else if (body.size() > 2
        && body.get(0).filled().stream().noneMatch(Profile::isTyped)
        && new Titles(body, edge).labelsValues(0)) {
      warnings.add(
          cursor.place(body.get(0).line())
              + " has only text, above numbers or dates, and was loaded as data. If it holds units"
              + " or a second header, set "
              + settings.name("skip_rows")
              + " and "
              + settings.name("column_names")
              + ".");
    }
    return warnings;
  }

  GridSettings settings() {
    return settings;
  }

  Edge edge() {
    return edge;
  }

  /** The last line before the body. */
  long lastLineAbove() {
    return header == null ? 0 : header.line();
  }

  List<String> names() {
    return names;
  }

  private String name(int cell) {
    return cell < names.size() ? names.get(cell) : "";
  }

  private static boolean hasHeader(SampleRow first, GridSettings settings) {
    List<String> given = settings.columnNames();
    return settings
        .header()
        .orElseGet(
            () ->
                given.isEmpty()
                    || Heading.pair(Heading.of(first.cells()), Heading.of(given)).size()
                        == given.size());
  }

  private static List<String> names(
      GridSettings settings, @Nullable SampleRow header, List<SampleRow> sample) {
    if (!settings.columnNames().isEmpty()) {
      return settings.columnNames();
    }
    if (header == null) {
      return Collections.nCopies(sample.isEmpty() ? 0 : sample.get(0).width(), "");
    }
    return header.cells().stream().map(name -> name.replace("\ufeff", "").strip()).toList();
  }

  // Some writers end the header with a delimiter, and some every row but the header.
  private static int bodyWidth(List<String> names, List<SampleRow> body) {
    if (body.isEmpty()) {
      return names.size();
    }
    int first = body.get(0).width();
    List<SampleRow> alike = body.stream().filter(row -> row.width() == first).toList();
    boolean onlyBlanksDiffer =
        first < names.size()
            ? names.stream().skip(first).allMatch(String::isEmpty)
            : body.get(0).cells().stream().skip(names.size()).allMatch(String::isBlank);
    return onlyBlanksDiffer && alike.size() * 2 > body.size() ? first : names.size();
  }
}
