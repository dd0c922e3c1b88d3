package dev.loadlock.files.workbook;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.listing.Limits;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.typing.CellKind;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.OldExcelFormatException;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;

/** A workbook of Excel 97 to 2003, which Apache POI holds in memory. */
final class XlsWorkbook implements Workbook {
  private final ListedFile file;
  private final HSSFWorkbook book;
  private final NumberStyle.Epoch epoch;
  private final Map<Short, NumberStyle> styles = new HashMap<>();

  private XlsWorkbook(ListedFile file, HSSFWorkbook book) {
    this.file = file;
    this.book = book;
    this.epoch =
        book.getInternalWorkbook().isUsing1904DateWindowing()
            ? NumberStyle.Epoch.YEAR_1904
            : NumberStyle.Epoch.YEAR_1900;
  }

  static Workbook open(ListedFile file) {
    if (file.size() > Limits.XLS_BYTES) {
      throw new RunFailure(
          "%s has more than %d MB, which is the limit for an xls file. Save it as xlsx or CSV."
              .formatted(file.label(), Limits.XLS_BYTES >> 20));
    }
    HSSFWorkbook book;
    try (InputStream bytes = file.open(0);
        POIFSFileSystem parts = new POIFSFileSystem(bytes)) {
      book = new HSSFWorkbook(parts, false);
    } catch (EncryptedDocumentException e) {
      throw new RunFailure(
          file.label() + " is a workbook with a password. Save it without one.", e);
    } catch (OldExcelFormatException e) {
      throw new RunFailure(
          file.label()
              + " is a workbook of Excel 95 or earlier, which is not read. Save it as xlsx or CSV.",
          e);
    } catch (IOException | RuntimeException e) {
      throw Workbook.damaged(file, e);
    }
    if (book.getNumberOfSheets() == 0) {
      throw Workbook.damaged(file, null);
    }
    return new XlsWorkbook(file, book);
  }

  @Override
  public List<Sheet> sheets() {
    return IntStream.range(0, book.getNumberOfSheets())
        .mapToObj(
            index ->
                new Sheet(
                    book.getSheetName(index),
                    book.isSheetHidden(index) || book.isSheetVeryHidden(index),
                    String.valueOf(index)))
        .toList();
  }

  @Override
  public SheetRows rows(Sheet sheet, long skipRows, Closeable owner) {
    return new Rows(sheet, skipRows, owner);
  }

  @Override
  public void close() throws IOException {
    book.close();
  }

  private NumberStyle style(CellStyle style) {
    return styles.computeIfAbsent(
        style.getDataFormat(),
        id ->
            NumberStyle.builtIn(id).equals(NumberStyle.GENERAL)
                ? NumberStyle.parse(Objects.requireNonNullElse(style.getDataFormatString(), ""))
                : NumberStyle.builtIn(id));
  }

  private final class Rows extends SheetRows {
    private final Iterator<Row> rows;
    private final Closeable owner;

    Rows(Sheet sheet, long skipRows, Closeable owner) {
      super(
          file,
          sheet,
          skipRows,
          new Formulas(
              book.getForceFormulaRecalculation()
                  || book.getSheetAt(Integer.parseInt(sheet.part()))
                      .getForceFormulaRecalculation()));
      this.rows = book.getSheetAt(Integer.parseInt(sheet.part())).rowIterator();
      this.owner = owner;
    }

    @Override
    boolean readRow() {
      if (!rows.hasNext()) {
        return false;
      }
      Row row = rows.next();
      begin(row.getRowNum() + 1L);
      row.forEach(this::readCell);
      return true;
    }

    @Override
    public void close() throws IOException {
      owner.close();
    }

    private void readCell(Cell cell) {
      boolean formula = cell.getCellType() == CellType.FORMULA;
      CellType type = formula ? cell.getCachedFormulaResultType() : cell.getCellType();
      String value =
          switch (type) {
            case NUMERIC ->
                BigDecimal.valueOf(cell.getNumericCellValue()).stripTrailingZeros().toPlainString();
            case STRING -> cell.getStringCellValue();
            case BOOLEAN -> String.valueOf(cell.getBooleanCellValue());
            case ERROR -> FormulaError.forInt(cell.getErrorCellValue()).getString();
            default -> "";
          };
      if (formula) {
        formulas().note(number(), value);
      }
      if (type == CellType.NUMERIC) {
        putNumber(cell.getColumnIndex(), value, style(cell.getCellStyle()), epoch);
      } else {
        put(
            cell.getColumnIndex(),
            type == CellType.BOOLEAN ? CellKind.LITERAL : CellKind.BARE,
            value);
      }
    }
  }
}
