package dev.loadlock.files.workbook;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.content.Content;
import dev.loadlock.files.grid.Edge;
import dev.loadlock.files.grid.GridLayout;
import dev.loadlock.files.grid.GridScan;
import dev.loadlock.files.grid.SampleRow;
import dev.loadlock.files.listing.Format;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.ReadContext;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.scan.ScannedFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.OptionalInt;

/** Reads the table of one workbook. */
public final class WorkbookReader {
  private static final Closeable NOTHING = () -> {};

  private WorkbookReader() {}

  public static ScannedFile read(
      Content content, Format format, WorkbookSettings settings, ReadContext workspace) {
    ListedFile file = content.seekable();
    long skipRows = settings.grid().skipRows().orElse(0L);
    try (Workbook workbook = open(file, format, workspace)) {
      SheetChoice choice = new SheetChoice(file.label(), workbook);
      Workbook.Sheet sheet =
          settings.sheet().isPresent()
              ? choice.named(settings.sheet().get())
              : choice.withTable(settings.grid());
      GridLayout layout =
          new GridLayout(
              SampleRow.firstOf(workbook.rows(sheet, skipRows, NOTHING)),
              settings.grid(),
              Edge.OPEN);
      // It opens the file again, so that no workbook's strings stay in memory between passes.
      RowCursor.Opener again =
          () -> {
            Workbook reopened = open(file, format, workspace);
            return reopened.rows(sheet, skipRows, reopened);
          };
      SheetRows rows = workbook.rows(sheet, skipRows, NOTHING);
      return new GridScan(content.file(), layout, workspace)
          .run(
              rows,
              again,
              lastLine -> {
                OptionalInt uncalculated =
                    rows.formulas().firstUncalculated(layout.lastLineAbove(), lastLine);
                if (uncalculated.isPresent() && !settings.allowsUncalculated()) {
                  throw new RunFailure(
                      rows.place(uncalculated.getAsInt())
                          + " has a formula that was never calculated. Open and save the workbook in a spreadsheet program, or"
                          + " export values. To load what is stored for such cells, 0 or NULL, set xlsx.uncalculated = \"load\".");
                }
                return choice.warnings();
              });
    } catch (IOException e) {
      throw ListedFile.unreadable(file.label(), e);
    }
  }

  private static Workbook open(ListedFile file, Format format, ReadContext workspace)
      throws IOException {
    return switch (format) {
      case XLS -> XlsWorkbook.open(file);
      case ODS -> OdsWorkbook.open(file, workspace.cancellation());
      default -> XlsxWorkbook.open(file, workspace.cancellation());
    };
  }
}
