package dev.loadlock.files;

import static dev.loadlock.files.Workbooks.number;
import static dev.loadlock.files.Workbooks.row;
import static dev.loadlock.files.Workbooks.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class XlsxTest extends InProject {
  private static final String HEADER = row(1, text("A1", "id"), text("B1", "v"));
  private static final String FIRST = row(2, number("A2", "1", 0), text("B2", "a"));

  private Project.Staged load(Workbooks workbook) throws IOException {
    return project.load("t.xlsx", workbook.bytes());
  }

  private Project.Staged cell(Workbooks workbook, String cell) throws IOException {
    return load(workbook.sheet("Data", HEADER, row(2, number("A2", "1", 0), cell)));
  }

  @Test
  void gapsAndABlankFirstCellLoseNothing() throws IOException {
    Project.Staged staged =
        load(
            new Workbooks()
                .sheet(
                    "Data",
                    row(2, text("B2", "id"), text("C2", "note"), text("E2", "n")),
                    row(3, number("B3", "1", 0), number("E3", "5", 0)),
                    row(9, number("B9", "2", 0), text("C9", "late"), text("G9", "aside"))));
    assertThat(staged.types().keySet()).containsExactly("id", "note", "n", "column_7");
    assertThat(staged.lines()).containsExactly("1|null|5|null", "2|late|null|aside");
  }

  @Test
  void sharedStringsAreJoinedFromTheirRuns() throws IOException {
    String item =
        "<si><r><t>a &amp; </t></r><r><t>b_x000D__x005F_x0041_</t></r><rPh><t>aid</t></rPh></si>";
    assertThat(
            cell(new Workbooks().strings("<si><t/></si>" + item), "<c t='s'><v>1</v></c>")
                .column("v"))
        .containsExactly("a & b\r_x0041_");
  }

  @Test
  void halfOfACharacterIsRefusedOnlyInACellThatIsLoaded() throws IOException {
    String strings = "<si><t>_xD83D__xDE00_</t></si><si><t>_xD83D_</t></si>";
    assertThat(cell(new Workbooks().strings(strings), "<c t='s'><v>0</v></c>").column("v"))
        .containsExactly("😀");
    refused(
        () -> cell(new Workbooks().strings(strings), "<c t='s'><v>1</v></c>"),
        "row 2",
        "half of a character");
    refused(
        () -> cell(new Workbooks(), "<c t='str'><v>_xD83D_</v></c>"),
        "row 2",
        "half of a character");
  }

  static Stream<Arguments> numbers() {
    return Stream.of(
        Arguments.of("1.1000000000000001", 0, "decimal(18,1)", "1.1"),
        Arguments.of("0.30000000000000004", 0, "decimal(18,17)", "0.30000000000000004"),
        Arguments.of("1.234", 0, "decimal(18,3)", "1.234"),
        Arguments.of("1E+3", 0, "bigint", "1000"),
        Arguments.of("2.5", Workbooks.WITH_UNIT, "decimal(18,1)", "2.5"),
        Arguments.of("742", Workbooks.POSTAL_CODE, "text", "00742"),
        Arguments.of("7420012", Workbooks.LONG_POSTAL_CODE, "text", "00742-0012"),
        Arguments.of("812340012", Workbooks.LONG_POSTAL_CODE, "text", "81234-0012"),
        Arguments.of("45351", Workbooks.DATE, "date", "2024-02-29"),
        Arguments.of("59", Workbooks.DATE, "date", "1900-02-28"),
        Arguments.of("45351.5", Workbooks.DATE, "timestamp", "2024-02-29 12:00:00"),
        Arguments.of("45351.333333333336", Workbooks.TIMESTAMP, "timestamp", "2024-02-29 08:00:00"),
        Arguments.of("0.75", Workbooks.TIME, "time", "18:00:00"),
        Arguments.of("2.0520833333333335", Workbooks.DURATION, "text", "49:15:00"));
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void aNumberMeansWhatItsStyleSays(String raw, int style, String type, String stored)
      throws IOException {
    Project.Staged staged = cell(new Workbooks(), number("B2", raw, style));
    assertThat(staged.types()).containsEntry("v", type);
    assertThat(staged.column("v")).containsExactly(stored);
    assertThat(staged.warnings()).isEmpty();
  }

  @Test
  void the1904DateSystemIsHonoured() throws IOException {
    assertThat(cell(new Workbooks().from1904(), number("B2", "43889", Workbooks.DATE)).column("v"))
        .containsExactly("2024-02-29");
  }

  @Test
  void formulasGiveTheirStoredResults() throws IOException {
    assertThat(cell(new Workbooks(), "<c><f>1+1</f><v>2</v></c>").column("v")).containsExactly("2");
    assertThat(cell(new Workbooks(), "<c t='b'><f>1=1</f><v>1</v></c>").column("v"))
        .containsExactly("true");
    assertThat(cell(new Workbooks(), "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>").column("v"))
        .containsExactly("#DIV/0!");
  }

  @Test
  void aFormulaThatWasNeverCalculatedIsRefused() throws IOException {
    String zero = "<c><f>1+1</f><v>0</v></c>";
    refused(
        () -> cell(new Workbooks(), "<c><f>1+1</f><v/></c>"),
        "sheet Data, row 2",
        "never calculated");
    refused(() -> cell(new Workbooks().awaitingCalculation(), zero), "row 2", "xlsx.uncalculated");
    assertThat(cell(new Workbooks(), zero).column("v")).containsExactly("0");
    assertThat(
            cell(new Workbooks().awaitingCalculation(), zero + "<c><f>2+2</f><v>4</v></c>").lines())
        .containsExactly("1|0|4");
    project.with("xlsx.uncalculated = 'load'");
    assertThat(cell(new Workbooks().awaitingCalculation(), zero).column("v")).containsExactly("0");
  }

  @Test
  void contentsAndNotesAreNotTakenForTheTable() throws IOException {
    String table = "city,n/Bern,3/Graz,5";
    assertThat(
            load(new Workbooks()
                    .table("Contents", "Sheet,Title/T1,Staff by city")
                    .table("T1", table))
                .rows())
        .hasSize(2);
    assertThat(
            load(new Workbooks()
                    .table("Start", "Sheet,Title/T1,Staff/T2,More")
                    .table("T1", table)
                    .table("T2", table))
                .types())
        .containsOnlyKeys("city", "n");
    refused(
        () ->
            load(
                new Workbooks()
                    .table("Blatt1", "Author,Office/Use,Internal")
                    .table("Blatt2", table)),
        "xlsx.sheet",
        "\"Blatt2\"");
  }

  @Test
  void titleRowsAreSkippedAndReported() throws IOException {
    Workbooks workbook =
        new Workbooks()
            .sheet(
                "Data",
                row(1, text("A1", "Report")),
                row(3, text("A3", "name"), text("B3", "city")),
                row(4, text("A4", "Ann"), text("B4", "Rome")),
                row(5, text("A5", "Total")));
    project.with("xlsx.skip_footer = 1");
    assertThat(load(workbook).warnings()).contains("xlsx.skip_rows");
    project.with("xlsx = { skip_rows = 2, skip_footer = 1 }");
    Project.Staged staged = load(workbook);
    assertThat(staged.lines()).containsExactly("Ann|Rome");
    assertThat(staged.warnings()).isEmpty();
  }

  @Test
  void otherSheetsAreNeverIgnoredInSilence() throws IOException {
    Workbooks workbook =
        new Workbooks()
            .sheet("Notes", row(1, text("A1", "note")), row(2, text("A2", "read me")))
            .sheet("Data", HEADER, FIRST)
            .sheet("Blank");
    Project.Staged staged = load(workbook);
    assertThat(staged.lines()).containsExactly("1|a");
    assertThat(staged.warnings()).contains("\"Notes\"", "xlsx.sheet").doesNotContain("Blank");
    project.with("xlsx.sheet = 'notes'");
    assertThat(load(workbook).lines()).containsExactly("read me");
    project.with("xlsx.sheet = 'Prices'");
    refused(() -> load(workbook), "no sheet named Prices", "\"Data\"");
  }

  @Test
  void aMisfitNamesSheetAndRow() {
    project.pin("v", "bigint");
    refused(
        () -> load(new Workbooks().sheet("Data", HEADER, FIRST)), "t.xlsx, sheet Data, row 2: <a>");
  }

  @Test
  void aDamagedWorkbookIsRefused() throws IOException {
    byte[] whole = new Workbooks().sheet("Data", HEADER, FIRST).bytes();
    refused(
        () -> project.load("t.xlsx", Arrays.copyOf(whole, whole.length / 2)), "t.xlsx is cut off");
    whole[Workbooks.firstDirectoryEntry(whole) + 16] ^= 1;
    refused(() -> project.load("t.xlsx", whole), "damaged");
    refused(() -> cell(new Workbooks(), "<c t='s'><v>7</v></c>"), "damaged");
    refused(() -> cell(new Workbooks(), number("A2", "2", 0)), "damaged");
  }

  @Test
  void aDateFormatIsForTextAndNotForTheWorkbooksOwnDates() throws IOException {
    project.with("xlsx.date_format = '%Y-%d-%m'");
    String fourthOfMarch = number("B2", "45355", Workbooks.DATE);
    assertThat(cell(new Workbooks(), fourthOfMarch).column("v")).containsExactly("2024-03-04");
    assertThat(cell(new Workbooks(), "<c t='d'><v>2024-03-04</v></c>").column("v"))
        .containsExactly("2024-03-04");
    Workbooks mixed =
        new Workbooks()
            .sheet(
                "Data",
                HEADER,
                row(2, number("A2", "1", 0), fourthOfMarch),
                row(3, number("A3", "2", 0), text("B3", "2024-03-04")));
    assertThat(load(mixed).lines()).containsExactly("1|2024-03-04", "2|2024-04-03");
  }

  @Test
  void partsAreReadInTheirOwnEncoding() throws IOException {
    String declaration = "<?xml version='1.0' encoding='%s'?>";
    for (byte[] workbook :
        List.of(
            accented().bytes("\ufeff", UTF_8),
            accented().bytes("\ufeff", UTF_16LE),
            accented().bytes("", UTF_16),
            accented().bytes(declaration.formatted("UTF-16"), UTF_16LE),
            accented().bytes(declaration.formatted("ISO-8859-1"), ISO_8859_1))) {
      assertThat(project.load("t.xlsx", workbook).column("v")).containsExactly("café");
    }
  }

  @Test
  void bytesThatAreNotUtf8AreRefusedAndNothingIsPrinted() {
    PrintStream before = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      refused(() -> project.load("t.xlsx", accented().bytes("", ISO_8859_1)), "damaged");
    } finally {
      System.setErr(before);
    }
    assertThat(printed.toString(UTF_8)).doesNotContain("Fatal Error");
  }

  private static Workbooks accented() {
    return new Workbooks().sheet("Data", HEADER, row(2, number("A2", "1", 0), text("B2", "café")));
  }
}
