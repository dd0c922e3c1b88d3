package dev.loadlock.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case is tried as CSV and as a workbook. A slash ends a row. */
class HeaderAndFooterTest extends InProject {
  private static final String HEADER = "city,staff,sales/";
  private static final String ROWS = "Bern,3,120/Graz,5,80/Metz,4,55";
  private static final List<String> CLEAN = List.of("Bern|3|120", "Graz|5|80", "Metz|4|55");

  private Project.Staged load(String format, String settings, String rows) throws IOException {
    project.with(format + " = { " + settings + " }");
    return format.equals("csv")
        ? project.csv(rows.replace('/', '\n'))
        : project.load("t.xlsx", Workbooks.of(rows).bytes());
  }

  private void each(String settings, String rows, Consumer<Project.Staged> check)
      throws IOException {
    check.accept(load("csv", settings, rows));
    check.accept(load("xlsx", settings, rows));
  }

  private void refusedAsBoth(String rows, String setting) {
    for (String format : List.of("csv", "xlsx")) {
      refused(() -> load(format, "", rows), format + "." + setting);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/Total,12,255",
        "/Grand total:,,255",
        "//Summe,12,255",
        "/Total sales,,255",
        "/Total,12,255/Average,4,85",
        "/Source: our shops,,",
        "/Note: provisional",
        "//Notes/Bern was shut in May./Metz is new.",
        "/* Figures are estimates.,,",
        "/(3 rows)",
        "/Total,12,255//Checked by,J Smith",
        "/Total,12,255//Date,2024-01-02",
        "//Source,our shops",
        "/Total,12,255//1,Provisional figures for the year",
        "/Total (all shops),12,256",
        "//Data from database: Shops,,",
        "/Total,12,255//Generated on 2024-05-01 by Reports",
        "/-----,-----,-----/Total,12,255"
      })
  void aFooterIsNotData(String footer) throws IOException {
    each(
        "",
        HEADER + ROWS + footer,
        staged -> {
          assertThat(staged.lines()).isEqualTo(CLEAN);
          assertThat(staged.warnings()).contains("starts a footer", "skip_footer");
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/Total,99,999",
        "/,12,255",
        "/Ensemble,12,255",
        "/NULL,12,255",
        "/All Saints,12,7",
        "/Total,12,7",
        "/Created: new shop,9,",
        "//Checked by,J Smith,",
        "//Ask the shops,,",
        "/The export stopped at this point,,",
        "/(7 rows),,",
        "/Note: results truncated,,"
      })
  void aLastRowThatMayBeDataFailsUntilASettingSays(String footer) throws IOException {
    refusedAsBoth(HEADER + ROWS + footer, "skip_footer = 1");
    each(
        "skip_footer = 1",
        HEADER + ROWS + footer,
        staged -> assertThat(staged.lines()).isEqualTo(CLEAN));
    each("skip_footer = 0", HEADER + ROWS + footer, staged -> assertThat(staged.rows()).hasSize(4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "firm,land,n/Acme,US,5/Bolt,DE,9/Total,FR,70",
        "firm,n/Acme,5/Bolt,9/Total Energies,70",
        "year,sex,n/2023,Male,1/2023,Female,2/2023,Total,3/2024,Male,2/2024,Female,2/2024,Total,4",
        "name,note/Ann,new/Bob,old/Cy,",
        "id,n/1,1/2,2/3,3",
        "land,2019,2020/Chad,1,2/Mali,3,4",
        "land,03-30-2020,04-01-2020/Chad,1,2/Mali,3,4",
        "name,id,5,25,50/a,7,1,9,4/b,8,3,2,8",
        ",0,1/0,7,3/1,9,2",
        "col1,col2/val1,val2/val3,val4",
        "tag,related/#java,#jvm/#rust,#cargo/#go,#golang",
        "back,text/#ffffff,#eeeeee/#ff0000,#ffffff/#123456,#654321",
        "sample,lead/S1,ND/S2,5/S3,7/S4,1",
        "key,value/host,db1/port,5432/wait,30/tries,3",
        "name,zip/Ann,SW1A 1AA/Bob,10001/Cy,75008/Di,20095",
        "item,2024/Rent,1200/Food,300/Car,450",
        "name,n/a,1/b,2/All other,3",
        "name,mail,n/Ann Lee,a@x.org,1/Bob Roy,b@x.org,2/Juan de la Cruz,,",
        "name,n/a,1/b,2/c,4/d,unknown",
        "name,city/name1,city1/name2,city2",
        "county,a,b/Alpha,3,(D)/Beta,1,2/Gamma,3,4"
      })
  void whatOnlyResemblesAHeaderOrAFooterIsLoadedWhole(String rows) throws IOException {
    each("", rows, staged -> assertThat(staged.rows()).hasSize(rows.split("/", -1).length - 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "area,n/North,200/South,x/East,300/Total UK,520 > skip_footer = 1",
        "day,text,sum/2024-01-02,Rent,-5/2024-01-03,Pay,9/2024-01-04,Tea,1/Closing balance,,46 > skip_footer = 1",
        "area,n/a,1/b,2/c,4//Special value,/:,not available > skip_footer = 2",
        "name,n/a,1/b,2//city,pop/Rome,3/Oslo,4 > skip_footer to the number of its rows",
        "a,b,n/x,1,10/x,2,20/Subtotal,,30/y,1,11/Subtotal,,11/Total,,41 > skip_footer = 1; to load that too, set it to 0. Rows above it are subtotals",
        "Title,Prices/Code,D7BT/Set,MM23/Unit,Index/Base,any year/Issued,last week/Next,next week/Notes,/2020,1/2021,2/2022,3 > header_rows = 8"
      })
  void whatIsNotOneTableIsRefusedWithTheSetting(String rows, String setting) {
    refusedAsBoth(rows, setting);
  }

  @Test
  void aSheetThatMayBeTheTableIsNotPassedOver() throws IOException {
    Workbooks notesFirst =
        new Workbooks()
            .table("Notes and definitions", "Note,Text/1,Provisional/2,Revised")
            .table("Table 1", HEADER + ROWS);
    assertThat(project.load("t.xlsx", notesFirst.bytes()).lines()).isEqualTo(CLEAN);
    Workbooks index =
        new Workbooks().table("Index", HEADER + ROWS).table("Origin", "who,what/Office,prices");
    refused(() -> project.load("t.xlsx", index.bytes()), "xlsx.sheet", "Index");
    Workbooks list =
        new Workbooks()
            .table("Emails", "email/a@x.org/b@x.org/c@x.org")
            .table("Setup", "key,value/mode,fast");
    refused(() -> project.load("t.xlsx", list.bytes()), "xlsx.sheet", "Emails");
  }

  @Test
  void aTotalIsFoundAtTheEndOfALargeFileAndAboveManyEmptyRows() {
    String rows =
        "id,v,n\n" + ("a," + "x".repeat(300) + ",2\n").repeat(LATE) + "Total,," + 2 * LATE + "\n";
    assertThat(project.csv(rows).rows()).hasSize(LATE);
    assertThat(project.csv(rows + ",,\r\n".repeat(LATE)).rows()).hasSize(LATE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",persons,(EUR)/",
        "#loc,#staff+all,#value/",
        "string,int,int/",
        "----,----,----/"
      })
  void aRowOfUnitsIsNotData(String units) throws IOException {
    each(
        "",
        HEADER + units + ROWS,
        staged -> {
          assertThat(staged.lines()).isEqualTo(CLEAN);
          assertThat(staged.types()).containsOnlyKeys("city", "staff", "sales");
          assertThat(staged.warnings()).contains("header_rows");
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "city,2023,,2024,/,Q1,Q2,Q1,Q2/",
        ",2023,,2024,/city,Q1,Q2,Q1,Q2/",
        "Sales by city//city,2023,2023,2024,2024/city,Q1,Q2,Q1,Q2/"
      })
  void theNamesOfMergedCellsAreJoined(String header) throws IOException {
    for (String settings : List.of("", "header_rows = 2")) {
      each(
          settings,
          header + "Bern,1,2,3,4/Graz,8,7,9,5",
          staged -> {
            assertThat(staged.types().keySet())
                .containsExactly("city", "2023 Q1", "2023 Q2", "2024 Q1", "2024 Q2");
            assertThat(staged.lines()).containsExactly("Bern|1|2|3|4", "Graz|8|7|9|5");
          });
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "city,staff,sales/Stadt,Leute,Umsatz/Bern,3,120/Graz,5,80 > 2",
        "id,age/Your number,How old are you?/key one,key two/1,30/2,41 > 3",
        "Name,,Home,/First,Last,Street,Town/Ann,Lee,High St,Leeds/Bob,Roy,Low Rd,York > 2",
        "name,city/Full name,City of birth/Ann,Rome/Bob,Oslo > 2"
      })
  void aRowThatMayBeMoreHeaderFailsUntilASettingSays(String rows, int headerRows)
      throws IOException {
    refusedAsBoth(rows, "header_rows = " + headerRows);
    each("header_rows = " + headerRows, rows, staged -> assertThat(staged.rows()).hasSize(2));
    each("header = true", rows, staged -> assertThat(staged.rows()).hasSize(1 + headerRows));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ROWS,
        "1,2/3,4/9,5",
        "Ann,1950,2100/Bob,1500,2300/Cy,1700,2500",
        "ann@example.com,Ann/bob@example.com,Bob/cy@example.com,Cy",
        "Ann,active/Bob,active/Cy,active",
        "A-1001,Oak/A-1002,Elm/B-2001,Ash"
      })
  void aFirstRowOfDataIsNotTakenForNames(String rows) throws IOException {
    refusedAsBoth(rows, "header = false");
    each("header = false", rows, staged -> assertThat(staged.rows()).hasSize(3));
    each("header = true", rows, staged -> assertThat(staged.rows()).hasSize(2));
  }

  @Test
  void aHeaderThatComesAgainIsSkippedWithItsTitleAndUnits() throws IOException {
    String head = "Sales by city//" + HEADER + ",persons,EUR/";
    each(
        "",
        head + "Bern,3,120/Graz,5,80/" + head + "Metz,4,55",
        staged -> {
          assertThat(staged.lines()).isEqualTo(CLEAN);
          assertThat(staged.warnings()).contains("repeats the header");
        });
    assertThat(project.with("").csv("\"a\",b\nx,y\n\ufeff\"a\",b\nz,w\n").lines())
        .containsExactly("x|y", "z|w");
    refusedAsBoth(HEADER + ROWS + "/city,sales,staff/Linz,70,2", "header = true");
  }
}
