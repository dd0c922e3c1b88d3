package dev.loadlock.files.xlsx;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.content.Content;
import dev.loadlock.files.grid.Body;
import dev.loadlock.files.grid.Edge;
import dev.loadlock.files.grid.GridSettings;
import dev.loadlock.files.grid.Layout;
import dev.loadlock.files.grid.SampleRow;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.Workspace;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.scan.ScannedFile;
import dev.loadlock.files.scan.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the table of one workbook. */
public final class XlsxReader {
  private static final Closeable NOTHING = () -> {};

  private final Workbook workbook;
  private final XlsxSettings settings;
  private final Workspace workspace;
  private final List<String> warnings = new ArrayList<>();

  private XlsxReader(Workbook workbook, XlsxSettings settings, Workspace workspace) {
    this.workbook = workbook;
    this.settings = settings;
    this.workspace = workspace;
  }

  public static ScannedFile read(Content content, XlsxSettings settings, Workspace workspace) {
    Path path = content.seekable();
    try (Workbook workbook = Workbook.open(content.file(), path, workspace.cancellation())) {
      return new XlsxReader(workbook, settings, workspace).scan(path);
    } catch (IOException e) {
      throw ListedFile.unreadable(content.file().label(), e);
    }
  }

  private ScannedFile scan(Path path) throws IOException {
    GridSettings grid = settings.grid();
    long skipRows = grid.skipRows().orElse(0L);
    Workbook.Sheet sheet =
        settings.sheet().isPresent() ? named(settings.sheet().get()) : firstWithTable();
    Layout layout = new Layout(sample(sheet, skipRows), grid, Edge.OPEN);
    SheetRows rows = new SheetRows(workbook, sheet, skipRows, NOTHING);
    try (Body body = new Body(rows, layout)) {
      Tally tally = new Tally(grid.conventions()).count(body, workspace);
      warnings.addAll(layout.warnings(rows, workspace));
      warnings.addAll(body.warnings());
      warnings.addAll(rows.warnings());
      List<Integer> cells = layout.cells(tally);
      return new ScannedFile(
          workbook.file(),
          grid.conventions(),
          layout.headings(cells),
          cells,
          tally,
          warnings,
          opener(workbook.file(), path, sheet, layout, skipRows, workspace.cancellation()),
          Optional.empty(),
          Optional.empty());
    }
  }

  // Static, so that no workbook's strings stay in memory between passes.
  private static RowCursor.Opener opener(
      ListedFile file,
      Path path,
      Workbook.Sheet sheet,
      Layout layout,
      long skipRows,
      Cancellation cancellation) {
    return () -> {
      Workbook reopened = Workbook.open(file, path, cancellation);
      return new Body(new SheetRows(reopened, sheet, skipRows, reopened), layout);
    };
  }

  private Workbook.Sheet named(String name) {
    return workbook.sheets().stream()
        .filter(sheet -> sheet.name().strip().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new RunFailure(
                    workbook.file().label()
                        + " has no sheet named "
                        + Words.excerpt(name)
                        + ". Set xlsx.sheet to "
                        + Words.oneOf(names(workbook.sheets()))
                        + "."));
  }

  private Workbook.Sheet firstWithTable() throws IOException {
    Map<Workbook.Sheet, Integer> merits = new LinkedHashMap<>();
    for (Workbook.Sheet sheet : workbook.sheets()) {
      List<SampleRow> sample = sample(sheet, 0);
      if (!sample.isEmpty()) {
        // A lone header counts, or an emptied table would give way to the sheet after it.
        boolean table = sample.stream().anyMatch(row -> row.filled().size() > 1);
        merits.put(sheet, (sheet.hidden() ? 0 : 2) + (table ? 1 : 0));
      }
    }
    if (merits.isEmpty()) {
      return workbook.sheets().get(0);
    }
    Workbook.Sheet chosen =
        Collections.max(merits.entrySet(), Map.Entry.comparingByValue()).getKey();
    merits.remove(chosen);
    if (!merits.isEmpty()) {
      warnings.add(
          workbook.file().label()
              + " was read from its sheet "
              + Words.excerpt(chosen.name())
              + "; other sheets with content ("
              + String.join(", ", names(merits.keySet()))
              + ") were not loaded. Set xlsx.sheet to confirm or correct this.");
    }
    return chosen;
  }

  private List<SampleRow> sample(Workbook.Sheet sheet, long skipRows) throws IOException {
    List<SampleRow> sample = new ArrayList<>();
    try (SheetRows rows = new SheetRows(workbook, sheet, skipRows, NOTHING)) {
      SampleRow.collect(rows, sample);
    }
    return sample;
  }

  private static List<String> names(Collection<Workbook.Sheet> sheets) {
    return sheets.stream().map(sheet -> '"' + Words.excerpt(sheet.name()) + '"').toList();
  }
}
