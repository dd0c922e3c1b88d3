package dev.loadlock.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.junit.jupiter.api.Test;

class OtherWorkbooksTest extends InProject {
  private static final String TYPES =
      "{zip=text, price=decimal(18,1), day=date, ok=boolean, note=text}";

  @Test
  void anXlsFileGivesWhatItsSheetShows() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (HSSFWorkbook book = new HSSFWorkbook()) {
      book.createSheet("Notes").createRow(0).createCell(0).setCellValue("Read me");
      Sheet sheet = book.createSheet("Data");
      Row header = sheet.createRow(1);
      List.of("zip", "price", "day", "ok", "note")
          .forEach(name -> header.createCell(header.getPhysicalNumberOfCells()).setCellValue(name));
      Row row = sheet.createRow(2);
      styled(book, row.createCell(0), "00000").setCellValue(742);
      row.createCell(1).setCellValue(1.1);
      styled(book, row.createCell(2), "dd.mm.yyyy").setCellValue(45351);
      row.createCell(3).setCellValue(true);
      row.createCell(4).setCellValue("Café  ř");
      book.write(bytes);
    }
    project.write("in/t.xls", bytes.toByteArray());
    Project.Staged staged = project.load("in");
    assertThat(staged.types()).hasToString(TYPES);
    assertThat(staged.lines()).containsExactly("00742|1.1|2024-02-29|true|Café  ř");
    refused(
        () -> project.load("t.xls", Arrays.copyOf(bytes.toByteArray(), bytes.size() / 2)),
        "t.xls is cut off");
  }

  @Test
  void anOdsFileGivesWhatItsSheetShows() throws IOException {
    String header =
        Stream.of("zip", "price", "day", "ok", "note")
            .map(name -> "<table-cell><p>" + name + "</p></table-cell>")
            .collect(joining());
    Project.Staged staged =
        ods(
            """
        <table name='Cover'><table-row><table-cell><p>Prices</p></table-cell></table-row></table>
        <table name='Data'><table-row>%s<table-cell number-columns-repeated='16000'/></table-row>
        <table-row number-rows-repeated='2'>
        <table-cell o:value-type='float' o:value='742'><p>00742</p></table-cell>
        <table-cell o:value-type='currency' o:value='1.1'><p>1,10 €</p></table-cell>
        <table-cell o:value-type='date' o:date-value='2024-02-29'><p>29.02.24</p></table-cell>
        <table-cell o:value-type='boolean' o:boolean-value='true'><p>WAHR</p></table-cell>
        <table-cell o:value-type='string'><annotation><p>aside</p></annotation><p>Café <s/><span>ř</span></p></table-cell>
        </table-row><table-row number-rows-repeated='1048000'><table-cell/></table-row></table>
        """
                .formatted(header));
    assertThat(staged.types()).hasToString(TYPES);
    assertThat(staged.lines()).hasSize(2).containsOnly("00742|1.1|2024-02-29|true|Café  ř");
  }

  @Test
  void repeatsInAnOdsFileAreHeldToTheLimits() {
    refused(
        () ->
            ods(
                "<table><table-row number-rows-repeated='900000000'><table-cell><p>x</p></table-cell></table-row></table>"),
        "250 times");
    refused(
        () ->
            ods(
                "<table><table-row><table-cell number-columns-repeated='99999'><p>x</p></table-cell></table-row></table>"),
        "16,384");
  }

  private Project.Staged ods(String tables) throws IOException {
    return project.load(
        "t.ods",
        Workbooks.zip(
            Map.of(
                "mimetype",
                "application/vnd.oasis.opendocument.spreadsheet",
                "content.xml",
                "<document xmlns:o='urn:oasis:names:tc:opendocument:xmlns:office:1.0'>"
                    + tables
                    + "</document>")));
  }

  private static Cell styled(HSSFWorkbook book, Cell cell, String format) {
    cell.setCellStyle(book.createCellStyle());
    cell.getCellStyle().setDataFormat(book.createDataFormat().getFormat(format));
    return cell;
  }
}
