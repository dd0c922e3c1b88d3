package dev.loadlock.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvStructureTest extends InProject {
  private static final String CLEAN = "id,name,price\n1,Café,2.50\n2,Tea,3.00\n";
  private static final List<String> CLEAN_ROWS = List.of("1|Café|2.50", "2|Tea|3.00");

  static Stream<String> sameTable() {
    return Stream.of(
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(',', ';').replace('.', ','),
        CLEAN.replace(",", ", "),
        "id, name, price\n1, \"Café\", 2.50\n2, \"Tea\", 3.00\n",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replaceFirst("\n", "\r\n"),
        CLEAN.strip(),
        CLEAN + "\n\n",
        CLEAN + "\u001a",
        "\n\n" + CLEAN,
        CLEAN.replace("\n2", "\n  \n,,\n2") + ",,\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replaceFirst("\n", ",\n"),
        CLEAN.replace("0\n", "0,\n"),
        ",,,\n" + CLEAN.replaceAll("(?m)^", ","),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        "\ufeff" + CLEAN,
        "\ufeff" + CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        CLEAN.replace("name", "\ufeffname"),
        CLEAN.replace("name", " name "),
        "sep=:\n" + CLEAN.replace(',', ':'));
  }

  @ParameterizedTest
  @MethodSource("sameTable")
  void loadsAsTheCleanFileDoes(String content) {
    Project.Staged staged = project.csv(content);
    assertThat(staged.types()).hasToString("{id=bigint, name=text, price=decimal(18,2)}");
    assertThat(staged.lines()).isEqualTo(CLEAN_ROWS);
    assertThat(staged.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Prices\n",
        "Prices for March,,\n,,\n",
        "Prices, March\n\n",
        "# made by a tool\n# on Monday, at noon, in haste\n",
        "Exported by,Ann\nDate,2024-03-01\n\n",
        "Prices,,\nExported by,Ann,\n,,\n",
        "Account:,4711\n",
        "Region:,All\nYear:,2024\n**********\n",
        "*****\nRegion:,All,\n*****,,\n"
      })
  void titleRowsAreSkippedAndReported(String title) {
    Project.Staged staged = project.csv(title + CLEAN);
    assertThat(staged.lines()).isEqualTo(CLEAN_ROWS);
    assertThat(staged.warnings()).contains("t.csv", "title row", "csv.skip_rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "id,v/1,a/2,b/3,c,x > line 4 has 3 fields",
        "id,v,w/1,a,b/2,c > line 3 has 2 fields",
        "id,v,w/1 > line 2 has 1 field",
        "id,v/1,a,x/2,b,y/3,c,z > line 2 has 3 fields",
        "name,city/Ann,Rome,x/Bob,Oslo,y > line 2 has 3 fields",
        "Full name/Smith, John/Doe, Jane > line 2 has 2 fields",
        "name,amount/Ann,unknown,x,y/Bob,5,y,z > line 2 has 4 fields",
        "name,city/Ann,Rome/Bob,Oslo//x,y,z/3,4,5 > line 5 has 3 fields",
        "id,v/1,a/2,b,/3,c > line 3 has 3 fields",
        "id,v/1,a,/2,b,/3,c,x > line 4 has 3 fields",
        "id,v/1,\"a/b\"/2 > line 4 has 1 field",
        "id,v/1,\"ok\"/2,\"cut of > line 3 opens a quote",
        "id,v/1,\"a \"b\" c\" > line 2 has text after a closing quote"
      })
  void aBrokenRowIsRefusedByItsLine(String content, String message) {
    refused(() -> project.csv(content.replace('/', '\n')), "t.csv, " + message);
  }

  @Test
  void aHeaderWithUnnamedColumnsIsNotATitle() {
    assertThat(project.csv(",a,b\nx,y,z\nr,s,t\n").types()).containsOnlyKeys("column_1", "a", "b");
    assertThat(project.csv("name,\nAnn,x\nBob,y\n").lines()).containsExactly("Ann|x", "Bob|y");
    assertThat(project.csv("#id,v\nx,a\ny,b\n").lines()).containsExactly("x|a", "y|b");
    assertThat(project.csv("id,name,,\nA,Ann,x,y\n1,Bob,x,y\n").rows()).hasSize(2);
  }

  @Test
  void spacesAreKeptUnlessTheyFollowEveryDelimiter() {
    assertThat(project.csv("id, a, b\n1, x,\"y, z\"\n2, x, \"y, z\"\n").lines())
        .containsExactly("1|x|y, z", "2|x|y, z");
    assertThat(project.csv("id,a\n1, x\n2, y\n").column("a")).containsExactly(" x", " y");
    assertThat(project.csv("id, a\n1, x\n2,y\n").column("a")).containsExactly(" x", "y");
  }

  @Test
  void aListInsideAFieldDoesNotBecomeTheDelimiter() {
    assertThat(project.csv("id,tags\n1,a;b;c\n2,d;e;f\n").lines())
        .containsExactly("1|a;b;c", "2|d;e;f");
    assertThat(project.csv("tags\na;b\nc;d\n").lines()).containsExactly("a;b", "c;d");
  }

  @Test
  void twoDelimitersThatFitEquallyAreReported() {
    assertThat(project.csv("a,b;c\nd,e;f\n").warnings()).contains("csv.delimiter");
  }

  @Test
  void aLateQuoteIsStillAQuote() {
    assertThat(project.csv("id,v\n" + "1,a\n".repeat(LATE) + "2,\"x\"\n").lines()).endsWith("2|x");
  }

  @Test
  void everyRepeatedHeadingIsKept() {
    assertThat(project.csv("id,v,v,V\n1,2,3,4\n").types().keySet())
        .containsExactly("id", "v", "v#2", "V");
  }

  @Test
  void onlyTheUnquotedEmptyFieldIsNull() {
    assertThat(project.csv("id,v\n1,\n2,\"\"\n3,NA\n").column("v")).containsExactly(null, "", "NA");
  }

  @Test
  void nullValuesCountQuotedOrNot() {
    project.with("csv.null_values = ['NA', 'a,b']");
    assertThat(project.csv("id,v\n1,NA\n2,5\n").lines()).containsExactly("1|null", "2|5");
    assertThat(project.csv("id,v\n1,\"NA\"\n2,\"a,b\"\n").column("v")).containsOnlyNulls();
  }

  @Test
  void blankLinesInOneColumnAreSkippedAndReported() {
    Project.Staged staged = project.csv("v\na\n\n\"\"\nb\n\n");
    assertThat(staged.column("v")).containsExactly("", "a", "b");
    assertThat(staged.warnings()).contains("line 3 is blank");
  }

  @Test
  void otherWaysOfQuotingAreRecognisedAndReported() {
    Project.Staged escaped = project.csv("id,v\n1,\"a \\\"b\\\" \\\\ c\"\n");
    assertThat(escaped.column("v")).containsExactly("a \"b\" \\ c");
    assertThat(escaped.warnings()).contains("backslash");
    Project.Staged literal = project.load("t.tsv", "id\tv\n1\t\"Weird\" Al\n");
    assertThat(literal.column("v")).containsExactly("\"Weird\" Al");
    assertThat(literal.warnings()).contains("csv.quote");
  }

  @Test
  void settingsOverruleDetection() {
    project.with(
        "csv = { delimiter = '§§', quote = \"'\", skip_rows = 1, skip_footer = 1,"
            + " column_names = ['a', 'b'] }");
    Project.Staged staged = project.csv("it's a title\n1§§'x§§y'\n2§§§\n\n2 rows\n");
    assertThat(staged.lines()).containsExactly("1|x§§y", "2|§");
    assertThat(staged.types()).containsOnlyKeys("a", "b");
  }

  @Test
  void columnNamesReplaceAHeaderOnlyIfThereIsOne() {
    assertThat(project.with("csv.column_names = ['a', 'b']").csv("A,B\n1,2\n").rows()).hasSize(1);
    assertThat(project.csv("x,y\n1,2\n").rows()).hasSize(2);
    project.with("csv = { column_names = ['a', 'b'], header = true }");
    assertThat(project.csv("x,y\n1,2\n").rows()).hasSize(1);
    assertThat(project.with("csv.header = false").csv("1,2\n").types())
        .containsOnlyKeys("column_1", "column_2");
  }

  @Test
  void anEmptyFileAndALoneHeaderAreEmptyExtracts() {
    assertThat(project.csv("").types()).isEmpty();
    assertThat(project.csv("\ufeff\n").types()).isEmpty();
    assertThat(project.csv("id,v\n\n\n").types()).containsOnlyKeys("id", "v");
    assertThat(project.csv("id,v").rows()).isEmpty();
  }

  @Test
  void aCleanFileIsReadWhereItLies() {
    assertThat(project.load("a [1]*.csv", CLEAN).sql()).doesNotContain("spool");
    assertThat(project.csv(CLEAN.replace("\n", "\r\n")).sql()).doesNotContain("spool");
  }

  @Test
  void aLargeFileIsScannedInPartsWithTheSameResult() {
    String rows = ("1," + "x".repeat(300) + "\n").repeat(LATE);
    assertThat(project.csv("id,v\n" + rows + "2.5,y\n").types())
        .containsEntry("id", "decimal(18,1)");
    refused(() -> project.csv("id,v\n" + rows + "2\n"), "line " + (LATE + 2));
    String quoted = "id,v\n1,\"" + rows + "\"\n2,z\n";
    assertThat(project.csv(quoted).column("v")).containsExactly(rows, "z");
  }

  @Test
  void aPreambleMayBeAsWideAsItsTable() {
    assertThat(project.csv("Region:;All\nYear:;2024\n********\nname;city\nAnn;Rome\n").lines())
        .containsExactly("Ann|Rome");
  }

  @Test
  void aQuoteThatWouldSwallowWholeRowsIsRefusedUntilASettingSays() {
    String rows = "id\tnote\n1\t\"Oak shelf\n2\tplain\n3\tboard 12\"\n4\tlast\n";
    refused(() -> project.load("t.tsv", rows), "t.tsv, line 2", "csv.quote");
    refused(() -> project.csv(rows.replace('\t', ',')), "line 2", "csv.quote");
    assertThat(project.csv("name,address\nAnn,\"1 High St\nLeeds, UK\"\n").rows()).hasSize(1);
    assertThat(project.load("t.tsv", "id\tnote\n1\t\"two\nlines\"\n").rows()).hasSize(1);
    assertThat(project.with("csv.quote = ''").load("t.tsv", rows).rows()).hasSize(4);
    assertThat(project.with("csv.quote = '\"'").load("t.tsv", rows).rows()).hasSize(2);
  }

  @Test
  void fixedWidthTextIsNamedAndReadByItsWidths() {
    String text =
        "name      qty  day\nCafé noir   12 2024-01-01\nTea        340 2024-01-02\nMilk\n";
    refused(() -> project.load("t.txt", text), "fixed-width", "csv.widths");
    Project.Staged staged = project.with("csv.widths = [10, 5, 10]").load("t.txt", text);
    assertThat(staged.types()).hasToString("{name=text, qty=bigint, day=date}");
    assertThat(staged.lines())
        .containsExactly("Café noir|12|2024-01-01", "Milk|null|null", "Tea|340|2024-01-02");
    refused(
        () -> project.with("csv.widths = [10, 5, 8]").load("t.txt"),
        "line 2 goes on after the 23 characters");
  }

  @Test
  void aRareDelimiterIsNamedAndOneColumnOfTextIsNot() {
    refused(() -> project.csv("id^name\n1^Ann\n"), "parted by \"^\"");
    refused(() -> project.csv("x y z\n1 2 3\n4 5 6\n"), "parted by spaces");
    assertThat(project.csv("Full name\nAnn Lee\nBob Roy\n").rows()).hasSize(2);
    assertThat(project.csv("seen at\n2024-01-01 10:00:00\n2024-01-02 11:00:00\n").rows())
        .hasSize(2);
  }

  @Test
  void rowsMayOmitTheirLastFieldsOnlyByASetting() {
    String rows =
        "day;note;debit;credit\n2024-04-18;card\n2024-04-19;fee;1,50;\n2024-04-20;pay;;9,00\n";
    refused(() -> project.csv(rows), "line 2 has 2 fields", "csv.short_rows");
    assertThat(project.with("csv.short_rows = true").csv(rows).lines())
        .containsExactly(
            "2024-04-18|card|null|null", "2024-04-19|fee|1.50|null", "2024-04-20|pay|null|9.00");
    refused(() -> project.csv(rows + "a;b;1;2;3\n"), "line 5 has 5 fields");
  }
}
