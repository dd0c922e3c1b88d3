package dev.loadlock.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTest extends InProject {
  private Project.Staged value(String expression) {
    project.parquet("t.parquet", "select " + expression + " as v");
    return project.load("t.parquet");
  }

  /** Loads a file of the test resources, which hold what DuckDB cannot write. */
  private Project.Staged resource(String name) throws IOException {
    try (InputStream file = ParquetTest.class.getResourceAsStream(name)) {
      return project.load(name, file.readAllBytes());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '`',
      textBlock =
          """
          1.50::decimal(9,2) > decimal(9,2) > 1.50
          (-5)::tinyint > smallint > -5
          18446744073709551614::ubigint > decimal(20,0) > 18446744073709551614
          {'a b': [1, 2]} > STRUCT("a b" INTEGER[]) > {'a b': [1, 2]}
          {'a': 1}::variant > json > {"a":1}
          'POINT(1 2)'::geometry > text > POINT (1 2)
          '10:00:00.5'::time_ns > time > 10:00:00.5
          '10:00:00.123456789'::time_ns > text > 10:00:00.123456789
          ['10:00:00.123456789'::time_ns] > json > ["10:00:00.123456789"]
          '2024-01-01 10:00:00Z'::timestamptz_ns > timestamptz > 2024-01-01 10:00:00+00
          '2024-01-01 10:00:00.123456789Z'::timestamptz_ns > text > 2024-01-01 10:00:00.123456789+00
          """)
  void eachTypeBecomesOneThatAnyTableCanStore(String expression, String type, String stored) {
    Project.Staged staged = value(expression);
    assertThat(staged.types()).containsEntry("v", type);
    assertThat(staged.column("v")).containsExactly(stored);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '`',
      textBlock =
          """
          bigint > 2.0::double > 2 > 2.6::double
          integer > 7::bigint > 7 > 3000000000
          decimal(9,1) > 1.50 > 1.5 > 1.55
          decimal(9,2) > 0.1::double > 0.10 > 0.125::double
          double > 0.1 > 0.1 > 9007199254740993
          real > 0.5::double > 0.5 > 0.123456789::double
          bigint > '12' > 12 > '012'
          decimal(9,2) > '1.5' > 1.50 > '1.555'
          date > '2024-01-31' > 2024-01-31 > '2024-01-31 10:00:00'
          date > timestamp '2024-01-31' > 2024-01-31 > timestamp '2024-01-31 10:00:00'
          timestamp > '2024-01-31'::timestamp_ns > 2024-01-31 00:00:00 > '2024-01-31 00:00:00.000000001'::timestamp_ns
          timestamp > date '2024-01-31' > 2024-01-31 00:00:00 > timestamptz '2024-01-31 10:00:00Z'
          timestamptz > timestamp '2024-07-01 12:00:00' > 2024-07-01 10:00:00+00 > timestamp '2024-03-31 02:30:00'
          text > 'abc'::blob > abc > '\\xff'::blob
          boolean > 1 > true > 2
          json > {'a': 1.10} > {"a":1.1} > 'not json'
          STRUCT(a BIGINT, b INTEGER) > {'a': 1} > {'a': 1, 'b': NULL} > {'a': 1, 'c': 2}
          STRUCT(a BIGINT) > null > null > {'z': 1}
          """)
  void anotherTypeIsAcceptedOnlyIfNoValueChanges(
      String type, String fits, String stored, String misfit) {
    project.inZone("Europe/Berlin").pin("v", type);
    assertThat(value(fits).lines()).containsExactly(stored);
    refused(() -> value(misfit), "t.parquet, row 1");
  }

  @Test
  void anIntegerFileAndADoubleFileAreBothExact() {
    project.parquet("in/a.parquet", "select 3::bigint as v");
    project.parquet("in/b.parquet", "select 2.6::double as v");
    assertThat(project.load("in").types()).containsEntry("v", "double");
    project.parquet("in/a.parquet", "select 9007199254740993 as v");
    assertThat(project.load("in").column("v").stream().map(BigDecimal::new))
        .usingElementComparator(BigDecimal::compareTo)
        .containsExactly(new BigDecimal("2.6"), new BigDecimal("9007199254740993"));
  }

  @Test
  void filesThatDisagreeBeyondRepairGiveTextAndAWarning() {
    project.parquet("in/a.parquet", "select 3 as v");
    project.parquet("in/b.parquet", "select date '2024-01-31' as v");
    Project.Staged staged = project.load("in");
    assertThat(staged.lines()).containsExactly("2024-01-31", "3");
    assertThat(staged.warnings()).contains("Column v", "integer, date");
  }

  @Test
  void eachRowKnowsItsFileWhateverTheColumnsAreCalled() {
    project.parquet("in/1.parquet", "select 10 as file_index, 'a' as c0");
    project.write("in/2.csv", "C0,File Index\nb,20\n");
    project.parquet("in/3 [x].parquet", "select 30 as file_index, 'c' as c0");
    Project.Staged staged = project.load("in");
    assertThat(staged.lines()).containsExactly("10|a", "20|b", "30|c");
    assertThat(staged.files()).containsExactly("0", "1", "2");
  }

  @Test
  void repeatedNamesAreAllKept() throws IOException {
    Project.Staged staged = resource("repeated-names.parquet");
    assertThat(staged.types().keySet()).containsExactly("v", "v#2", "V");
    assertThat(staged.lines()).containsExactly("1|2|3");
  }

  @Test
  void int96KeepsNanosecondsAndRefusesYearsThatItWouldMisread() throws IOException {
    Project.Staged fine = resource("int96-nanoseconds.parquet");
    assertThat(fine.types()).hasToString("{fine=timestamp_ns, coarse=timestamp}");
    assertThat(fine.lines()).containsExactly("2023-11-14 22:13:20.123456789|2023-11-14 22:13:20");
    assertThat(resource("int96-year-9999.parquet").lines()).containsExactly("9999-12-31 00:00:00");
    refused(() -> resource("int96-year-290000.parquet"), "Column v", "INT96", "exclude_columns");
  }

  @Test
  void decimalsThatWouldBeRoundedAreRefused() {
    refused(() -> resource("decimal-50.parquet"), "Column v", "38 digits");
  }

  @Test
  void aCutOffFileIsRefusedByName() throws IOException {
    byte[] whole = Files.readAllBytes(project.parquet("in/a.parquet", "from range(1000)"));
    project.write("in/b.parquet", Arrays.copyOf(whole, whole.length / 2));
    refused(() -> project.load("in"), "in/b.parquet is cut off");
  }

  @Test
  void damageThatOnlyStagingMeetsIsTracedToItsFile() throws IOException {
    byte[] whole = Files.readAllBytes(project.parquet("in/a.parquet", "from range(1000)"));
    Arrays.fill(whole, 4, 60, (byte) 0xff);
    project.write("in/b.parquet", whole);
    refused(() -> project.load("in"), "in/b.parquet is cut off, damaged");
  }

  @Test
  void theSurveyKeepsToTheTargetsMemoryAndBlamesNoFileForALack() {
    project.parquet(
        "t.parquet", "select encode(repeat(md5(i::text), 32768)) as v from range(60) t(i)");
    project.pin("v", "text").limitedTo("30MB");
    refused(
        () -> project.load("t.parquet"), "ran out of memory", "memory_limit", "exclude_columns");
  }

  /** A page with two 32-bit numbers and a checksum, which the engine never writes. */
  private static byte[] handWritten(int footerRows) {
    byte[] values = {7, 0, 0, 0, 9, 0, 0, 0};
    CRC32 checksum = new CRC32();
    checksum.update(values);
    int crc = (int) checksum.getValue();
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    page.writeBytes(HexFormat.of().parseHex("15001510151015"));
    long zigzag = Integer.toUnsignedLong((crc << 1) ^ (crc >> 31));
    for (; zigzag >= 0x80; zigzag >>= 7) {
      page.write((int) (zigzag | 0x80));
    }
    page.write((int) zigzag);
    page.writeBytes(HexFormat.of().parseHex("1c15041500150615060000"));
    page.writeBytes(values);
    String footer =
        "1502192c4801721502001502250018016e0016%02x191c191c26081c15021915001918016e1500160416%2$02x16%2$02x2608000016%2$02x16040000"
            .formatted(2 * footerRows, 2 * page.size());
    return HexFormat.of()
        .parseHex(
            "50415231"
                + HexFormat.of().formatHex(page.toByteArray())
                + footer
                + "%02x00000050415231".formatted(footer.length() / 2));
  }

  @Test
  void aPageIsHeldToItsChecksum() {
    byte[] file = handWritten(2);
    assertThat(project.load("t.parquet", file).lines()).containsExactly("7", "9");
    file[new String(file, ISO_8859_1).indexOf("\t\0\0\0")] ^= 1;
    refused(() -> project.load("t.parquet", file), "t.parquet is damaged", "checksum");
  }

  @Test
  void theRowGroupsSayHowManyRowsThereAre() {
    assertThat(project.load("t.parquet", handWritten(0)).lines()).containsExactly("7", "9");
    refused(() -> project.load("t.parquet", handWritten(3)), "speaks of 3 rows", "have 2");
  }
}
