package dev.loadlock.files;

import static dev.loadlock.testkit.SampleFiles.gzip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContentTest extends InProject {
  private static final String CSV = "id,v\n1,café €\n";

  private static byte[] manyRows() {
    return IntStream.range(0, LATE)
        .mapToObj(i -> i + "\n")
        .collect(joining("", "id\n", ""))
        .getBytes(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) {
    Project.Staged staged =
        project.load("t.csv", ("\ufeff" + CSV).getBytes(Charset.forName(encoding)));
    assertThat(staged.types()).containsOnlyKeys("id", "v");
    assertThat(staged.lines()).containsExactly("1|café €");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "windows-1252"})
  void commonEncodingsNeedNoMark(String encoding) {
    assertThat(project.load("t.csv", CSV.getBytes(Charset.forName(encoding))).lines())
        .containsExactly("1|café €");
  }

  @Test
  void aLateWindowsByteChangesTheEncodingWithAWarning() {
    String content = "id,v\n" + ("0," + "a".repeat(40) + "\n").repeat(LATE) + "1,caf\u00e9 \u0080";
    Project.Staged staged = project.load("t.csv", content.getBytes(ISO_8859_1));
    assertThat(staged.lines()).endsWith("1|café €");
    assertThat(staged.warnings()).contains("Windows-1252", "csv.encoding");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void aCharacterAfterLongAsciiIsCheckedWhereverItsBlockEnds(int bytesBeforeTheEnd) {
    String ascii = "id,v\n1,x\n2," + "a".repeat((1 << 16) - 11 - bytesBeforeTheEnd);
    String rest = "\n3,b\n" + ("4," + "c".repeat(40) + "\n").repeat(2000);
    assertThat(project.load("t.csv", (ascii + "€" + rest).getBytes(UTF_8)).lines().get(1))
        .endsWith("a€");
    byte[] cut = (ascii + "\u00e2\u0082" + rest).getBytes(ISO_8859_1);
    refused(() -> project.with("csv.encoding = 'utf-8'").load("t.csv", cut), "t.csv, line 3");
  }

  @Test
  void anotherScriptIsNotTakenForWindows1252() {
    byte[] russian = "id,v\n1,Москва\n".getBytes(Charset.forName("windows-1251"));
    refused(() -> project.load("t.csv", russian), "t.csv, line 2", "csv.encoding");
    assertThat(project.with("csv.encoding = 'cp1251'").load("t.csv").lines())
        .containsExactly("1|Москва");
  }

  @Test
  void damagedTextIsRefusedByItsLine() {
    byte[] mixed = join(CSV.getBytes(UTF_8), "2,é\n".getBytes(ISO_8859_1));
    refused(() -> project.load("t.csv", mixed), "t.csv, line 3");
    byte[] wide = CSV.getBytes(UTF_16LE);
    refused(
        () -> project.load("t.csv", Arrays.copyOf(wide, wide.length - 1)), "line 2", "UTF-16LE");
  }

  @Test
  void everyMemberOfAnArchiveIsRead() throws IOException {
    byte[] first = "id\n1\n".getBytes(UTF_8);
    byte[] second = "2\n".getBytes(UTF_8);
    assertThat(project.load("t.CSV.GZ", join(gzip(first), gzip(second))).lines())
        .containsExactly("1", "2");
    assertThat(project.load("t.csv.zst", join(Zstd.compress(first), Zstd.compress(second))).lines())
        .containsExactly("1", "2");
  }

  @Test
  void aCutOffArchiveIsRefusedWhereverItEnds() throws IOException {
    byte[] gzip = gzip(manyRows());
    for (byte[] whole : List.of(gzip, Zstd.compress(manyRows()))) {
      for (int length : List.of(1, 3, 5, 10, whole.length / 2, whole.length - 1)) {
        refused(
            () -> project.load("t.csv.gz", Arrays.copyOf(whole, length)), "t.csv.gz is cut off");
      }
    }
    refused(() -> project.load("t.csv.gz", join(gzip, Arrays.copyOf(gzip, 5))), "cut off");
  }

  @Test
  void aWrongChecksumIsRefused() throws IOException {
    byte[] gzip = gzip(manyRows());
    gzip[gzip.length - 6] ^= 1;
    refused(() -> project.load("t.csv.gz", gzip), "checksum");
  }

  @Test
  void contentDecidesWhereTheNameMisleadsOrSaysNothing() throws IOException {
    assertThat(project.load("plain.csv.gz", CSV).rows()).hasSize(1);
    assertThat(project.load("packed.csv", gzip(CSV.getBytes(UTF_8))).rows()).hasSize(1);
    assertThat(project.load("export", "[{\"a\": 1}]").types()).containsOnlyKeys("a");
    assertThat(project.load("export.txt", "[a]\t[b]\n1\t2\n").types())
        .containsOnlyKeys("[a]", "[b]");
    byte[] parquet = Files.readAllBytes(project.parquet("data", "select 1 as p"));
    assertThat(project.load("data").types()).containsOnlyKeys("p");
    assertThat(project.load("t.parquet.gz", gzip(parquet)).lines()).containsExactly("1");
  }

  @Test
  void whatIsNoTableIsRefusedAsWhatItIs() {
    refused(() -> project.csv("<!DOCTYPE html>\n<html>\n"), "HTML");
    refused(() -> project.load("t.csv", new byte[4096]), "not text");
    refused(() -> project.csv("{\"error\": 500}"), "holds JSON");
    refused(() -> project.csv("id,v\n1,a" + "\0".repeat(4096)), "line 2 ends in NUL bytes");
    refused(
        () -> project.load("t.xls", HexFormat.of().parseHex("d0cf11e0a1b11ae1")), "not a workbook");
    refused(() -> project.load("t.csv.xz", HexFormat.of().parseHex("fd377a585a00")), "cut off");
    refused(
        () -> project.load("t.orc", "ORC\n\u0006\u0008\u0003".replace("\n", "\u0011")),
        "is an ORC file");
    refused(
        () -> project.load("t.xml", "<?xml version='1.0'?>\n<rows/>"),
        "holds XML, which is not read");
    refused(() -> project.load("t.db", "SQLite format 3\0"), "SQLite database");
    assertThat(project.csv("ORCID,name\nx,Ann\n").rows()).hasSize(1);
    assertThat(project.load("t.xls", "id\tv\n1\ta\n").lines()).containsExactly("1|a");
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1250, Kateřina Černá",
    "windows-1250, Opłata za przesyłkę",
    "windows-1253, Θεσσαλονίκη",
    "Shift_JIS, 東京都のお支払い"
  })
  void anotherEncodingIsRefusedAndNeverMisread(String encoding, String text) {
    byte[] bytes = ("id;v\n1;" + text + "\n2;" + text + "\n").getBytes(Charset.forName(encoding));
    refused(() -> project.load("t.csv", bytes), "line 2", "csv.encoding");
    assertThat(project.with("csv.encoding = '" + encoding + "'").load("t.csv").column("v"))
        .containsOnly(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "£12 paid",
        "20°C",
        "Müller",
        "José Muñoz",
        "The customer’s parcel didn’t arrive",
        "Hélène Lefèvre",
        "Søren Kjær"
      })
  void westernTextNeedsNoSetting(String text) {
    assertThat(
            project
                .load("t.csv", ("id,v\n1," + text + "\n").getBytes(Charset.forName("windows-1252")))
                .column("v"))
        .containsExactly(text);
  }
}
