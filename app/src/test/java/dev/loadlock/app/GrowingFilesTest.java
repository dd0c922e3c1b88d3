package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real files that grow, get packed, move, or are copied into a table one by one. */
class GrowingFilesTest {
  private static final String APPEND = "write_strategy = 'append'";
  private static final String MERGE = "write_strategy = 'merge'\nunique_key = ['id']";
  private static final String BY_ID = "\ncursor_column = 'id'";

  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder.resolve("project"));
  }

  private void folder(String settings) {
    box.write("loadlock.toml", "[sources.t]\nkind = 'files'\npath = 'in'\n" + settings);
  }

  private String rows() {
    return box.json(0, "sql", "select id, n from raw.t order by all").get("rows").toString();
  }

  private void gzip(String name) throws IOException {
    try (OutputStream packed =
        new GZIPOutputStream(Files.newOutputStream(box.folder.resolve(name + ".gz")))) {
      Files.copy(box.folder.resolve(name), packed);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        APPEND + BY_ID,
        APPEND + BY_ID + "\nunique_key = ['id']",
        MERGE,
        "write_strategy = 'delete_insert'" + BY_ID
      })
  void aRowThatWasCutInItsKeyStopsTheNextRunUntilARepair(String strategy) {
    folder(strategy);
    box.write("in/log.csv", "n,id\n1,10\n2,11\n3,1");
    box.oneRun(0, "load");
    box.write("in/log.csv", "n,id\n1,10\n2,11\n3,12\n4,13\n");
    assertThat(box.oneRun(1, "load").get("error").asText())
        .contains("in/log.csv was still being written", "--repair");
    box.oneRun(0, "verify", "--repair");
    box.oneRun(0, "load");
    assertThat(rows()).isEqualTo("[[10,1],[11,2],[12,3],[13,4]]");
  }

  @Test
  void aMergeCompletesARowThatWasCutInAValue() {
    folder(MERGE + BY_ID);
    box.write("in/log.csv", "id,n\n5,50\n3,12");
    box.oneRun(0, "load");
    box.write("in/log.csv", "id,n\n5,50\n3,12345\n");
    box.oneRun(0, "load");
    assertThat(rows()).isEqualTo("[[3,12345],[5,50]]");
  }

  @Test
  void aHalfRowIsRepairedBesideTheRowsOfFilesThatAreGone() throws IOException {
    folder(APPEND + BY_ID);
    box.write("in/a.csv", "id,n\n1,1\n");
    box.write("in/b.csv", "id,n\n3,12");
    box.oneRun(0, "load");
    Files.delete(box.folder.resolve("in/a.csv"));
    box.write("in/b.csv", "id,n\n3,12345\n");
    box.oneRun(1, "load");
    box.oneRun(0, "verify", "--repair");
    assertThat(rows()).isEqualTo("[[1,1],[3,12345]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM"})
  void aFileThatGrowsByWholeRowsGoesOnWithoutAWord(String encoding) throws IOException {
    folder(APPEND + BY_ID);
    Files.createDirectories(box.folder.resolve("in"));
    for (String rows : List.of("1,5", "1,5\r\n1,5\r\n", "1,5\r\n1,5\r\n2,6")) {
      Files.writeString(
          box.folder.resolve("in/log.csv"), "id,n\r\n" + rows, Charset.forName(encoding));
      assertThat(box.oneRun(0, "load").get("warnings")).isEmpty();
    }
    assertThat(rows()).isEqualTo("[[1,5],[1,5],[2,6]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {APPEND, APPEND + BY_ID, MERGE})
  void packingAndUnpackingALoadedFileLoadsNothing(String strategy) throws IOException {
    folder(strategy);
    box.write("in/a.csv", "id,n\n1,1\n");
    box.oneRun(0, "load");
    gzip("in/a.csv");
    assertThat(box.oneRun(0, "load").at("/rows/staged").asInt()).isZero();
    Files.delete(box.folder.resolve("in/a.csv"));
    assertThat(box.oneRun(0, "load").at("/rows/staged").asInt()).isZero();
    box.json(0, "verify");
    Files.delete(box.folder.resolve("in/a.csv.gz"));
    box.write("in/a.csv", "id,n\n1,1\n");
    assertThat(box.oneRun(0, "load").at("/rows/staged").asInt()).isZero();
  }

  @Test
  void aRotatedLogIsKnownByItsContent() throws IOException {
    folder(APPEND);
    box.write("in/app.csv", "id,n\n1,1\n");
    box.oneRun(0, "load");
    Files.move(box.folder.resolve("in/app.csv"), box.folder.resolve("in/app.1.csv"));
    gzip("in/app.1.csv");
    Files.delete(box.folder.resolve("in/app.1.csv"));
    box.oneRun(0, "load");
    assertThat(rows()).isEqualTo("[[1,1]]");
  }

  @Test
  void movingTheProjectOrCopyingOneMoreFileStopsNothing() throws IOException {
    folder(APPEND + BY_ID + "\nwhere = 'n > 0'");
    box.write("in/a.csv", "id,n\n5,5\n");
    box.oneRun(0, "load");
    box = new Sandbox(Files.move(box.folder, box.folder.resolveSibling("moved")));
    for (int id : new int[] {2, 90, 1}) {
      box.write(id + ".csv", "id,n\n" + id + ",0\n");
      box.oneRun(
          0,
          "copy",
          id + ".csv",
          "warehouse.duckdb",
          "--table",
          "t",
          "--write-strategy",
          "append",
          "--cursor-column",
          "id");
    }
    box.write("in/b.csv", "id,n\n6,6\n");
    box.oneRun(0, "load", "t");
    assertThat(rows()).isEqualTo("[[1,0],[2,0],[5,5],[6,6],[90,0]]");
  }

  @Test
  void anotherPathWithOtherRowsBeforeTheCursorIsAnotherSource() {
    folder(APPEND + BY_ID);
    box.write("in/a.csv", "id,n\n1,1\n2,2\n");
    box.oneRun(0, "load");
    box.source(APPEND + BY_ID);
    box.write("t.csv", "id,n\n1,7\n2,8\n3,9\n");
    assertThat(box.oneRun(1, "load").get("error").asText()).contains("another source than t.csv");
  }

  @ParameterizedTest
  @CsvSource({
    "in/log.csv, true",
    "in/log.1.csv, false",
    "in/log-0301.csv, true",
    "in/log.1.csv, true"
  })
  void aFileThatGrewBeforeItWasRotatedIsStillKnown(String name, boolean packs) throws IOException {
    for (String strategy : List.of(APPEND, APPEND + BY_ID)) {
      box = new Sandbox(box.folder.resolveSibling("project" + strategy.length()));
      folder(strategy);
      box.write("in/log.csv", "id,n\n1,1\n3,12");
      box.oneRun(0, "load");
      Files.delete(box.folder.resolve("in/log.csv"));
      box.write(name, "id,n\n1,1\n3,12345\n4,5\n");
      if (packs) {
        gzip(name);
        Files.delete(box.folder.resolve(name));
      }
      box.oneRun(1, "load");
      box.oneRun(0, "verify", "--repair");
      assertThat(rows()).isEqualTo("[[1,1],[3,12345],[4,5]]");
    }
  }

  @Test
  void aNewLogMayTakeTheNameOfARotatedOne() throws IOException {
    folder(APPEND);
    box.write("in/app.csv", "id,n\n1,1\n");
    box.oneRun(0, "load");
    Files.move(box.folder.resolve("in/app.csv"), box.folder.resolve("in/app.1.csv"));
    box.write("in/app.csv", "id,n\n2,2\n");
    box.oneRun(0, "load");
    box.oneRun(0, "load");
    assertThat(rows()).isEqualTo("[[1,1],[2,2]]");
  }

  @Test
  void movingAnOldFileTakesNoMergedRowBack() throws IOException {
    folder(MERGE);
    box.write("in/d1.csv", "id,n\n1,1\n");
    box.write("in/d2.csv", "id,n\n1,2\n");
    box.oneRun(0, "load");
    Files.move(box.folder.resolve("in/d1.csv"), box.folder.resolve("in/d0.csv"));
    box.oneRun(0, "load");
    assertThat(rows()).isEqualTo("[[1,2]]");
  }

  @Test
  void anExportThatIsSentAgainWithAnotherValueInEachRowStopsAKeylessAppend() {
    folder(APPEND + BY_ID);
    box.write("in/mon.csv", "id,n\n1,1\n2,1\n3,1\n");
    box.oneRun(0, "load");
    box.write("in/tue.csv", "id,n\n1,2\n2,2\n3,2\n4,2\n");
    assertThat(box.oneRun(1, "load").get("error").asText()).contains("unique_key");
  }

  @Test
  void aRepairThatWouldLeaveTheOldRowsOfACorrectedFileIsRefused() throws IOException {
    folder(APPEND);
    box.write("in/a.csv", "id,n\n1,1\n");
    box.write("in/b.csv", "id,n\n2,2\n");
    box.oneRun(0, "load");
    Files.delete(box.folder.resolve("in/a.csv"));
    box.write("in/b.csv", "id,n\n2,22\n");
    assertThat(box.oneRun(1, "verify", "--repair").get("error").asText()).contains("purge");
    box.json(0, "purge", "t", "--where", "id = 2", "--reason", "corrected");
    box.oneRun(0, "verify", "t", "--repair", "--skip-guards");
    box.oneRun(0, "load");
    assertThat(rows()).isEqualTo("[[1,1],[2,22]]");
  }
}
