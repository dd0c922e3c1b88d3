package dev.loadlock.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes xlsx files from the XML of their rows. */
final class Workbooks {
  static final int DATE = 1;
  static final int TIMESTAMP = 2;
  static final int POSTAL_CODE = 3;
  static final int DURATION = 4;
  static final int TIME = 5;
  static final int WITH_UNIT = 6;
  static final int LONG_POSTAL_CODE = 7;

  private static final String STYLES =
      """
      <styleSheet><numFmts>
      <numFmt numFmtId="164" formatCode="[$-409]dd\\.mm\\.yyyy\\ hh:mm:ss.000"/>
      <numFmt numFmtId="165" formatCode="00000"/>
      <numFmt numFmtId="166" formatCode="[Red]0.0 &quot;days&quot;"/>
      <numFmt numFmtId="167" formatCode="00000\\-0000"/>
      </numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>
      <xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
      <xf numFmtId="46"/><xf numFmtId="21"/><xf numFmtId="166"/><xf numFmtId="167"/>
      </cellXfs></styleSheet>""";

  private final Map<String, String> sheets = new LinkedHashMap<>();
  private String strings = "";
  private String properties = "";

  static String row(int number, String... cells) {
    return "<row r='" + number + "'>" + String.join("", cells) + "</row>";
  }

  /** One sheet, from rows that slashes end and cells that commas part. */
  static Workbooks of(String rows) {
    return new Workbooks().table("Data", rows);
  }

  Workbooks table(String name, String rows) {
    StringBuilder xml = new StringBuilder();
    int number = 0;
    for (String line : rows.split("/", -1)) {
      number++;
      StringBuilder cells = new StringBuilder();
      char column = 'A';
      for (String cell : line.split(",", -1)) {
        String reference = String.valueOf(column++) + number;
        cells.append(cell.matches("\\d+") ? number(reference, cell, 0) : text(reference, cell));
      }
      xml.append(row(number, cells.toString()));
    }
    return sheet(name, xml.toString());
  }

  Workbooks awaitingCalculation() {
    properties = "<calcPr fullCalcOnLoad='1'/>";
    return this;
  }

  static String text(String reference, String text) {
    return "<c r='" + reference + "' t='inlineStr'><is><t>" + text + "</t></is></c>";
  }

  static String number(String reference, String value, int style) {
    return "<c r='" + reference + "' s='" + style + "'><v>" + value + "</v></c>";
  }

  Workbooks sheet(String name, String... rows) {
    sheets.put(name, String.join("", rows));
    return this;
  }

  Workbooks strings(String items) {
    strings = items;
    return this;
  }

  Workbooks from1904() {
    properties = "<workbookPr date1904='1'/>";
    return this;
  }

  byte[] bytes() throws IOException {
    return bytes("", UTF_8);
  }

  /** {@code head} starts each part. */
  byte[] bytes(String head, Charset charset) throws IOException {
    Map<String, String> parts = new LinkedHashMap<>();
    StringBuilder list = new StringBuilder();
    StringBuilder relations =
        new StringBuilder(relation("styles", "styles") + relation("sharedStrings", "strings"));
    sheets.forEach(
        (name, rows) -> {
          String id = "sheet" + parts.size();
          list.append("<sheet name='").append(name).append("' r:id='").append(id).append("'/>");
          relations.append(relation("worksheet", id));
          parts.put(
              "xl/" + id + ".xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        });
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='urn:r'>" + properties + "<sheets>" + list + "</sheets></workbook>");
    parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
    parts.put("xl/styles.xml", STYLES);
    parts.put("xl/strings.xml", "<sst>" + strings + "</sst>");
    parts.replaceAll((name, xml) -> head + xml);
    return zip(parts, charset);
  }

  static byte[] zip(Map<String, String> parts) throws IOException {
    return zip(parts, UTF_8);
  }

  private static byte[] zip(Map<String, String> parts, Charset charset) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(1);
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(charset));
      }
    }
    return bytes.toByteArray();
  }

  /** Where the archive's directory describes the first sheet. */
  static int firstDirectoryEntry(byte[] workbook) {
    return new String(workbook, ISO_8859_1).indexOf("PK\u0001\u0002");
  }

  private static String relation(String type, String id) {
    return "<Relationship Id='" + id + "' Type='urn:r/" + type + "' Target='" + id + ".xml'/>";
  }
}
