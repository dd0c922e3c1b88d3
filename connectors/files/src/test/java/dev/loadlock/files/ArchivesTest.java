package dev.loadlock.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchivesTest extends InProject {
  private static final String FIRST = "id,v\n1,a\n";
  private static final String SECOND = "v,id\nb,2\n";

  @ParameterizedTest
  @CsvSource({"bzip2, bz2", "xz, xz"})
  void aCompressedFileIsReadWholeOrNotAtAll(String method, String extension) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String part : List.of(FIRST, "2,b\n")) {
      try (OutputStream packed =
          new CompressorStreamFactory().createCompressorOutputStream(method, bytes)) {
        packed.write(part.getBytes(UTF_8));
      }
    }
    String name = "in/t.csv." + extension;
    project.write(name, bytes.toByteArray());
    assertThat(project.load("in").lines()).containsExactly("1|a", "2|b");
    for (int length : List.of(5, 20, bytes.size() - 3)) {
      refused(() -> project.load(name, Arrays.copyOf(bytes.toByteArray(), length)), "cut off");
    }
  }

  @Test
  void theFilesOfAZipArchiveAreOneDelivery() throws IOException {
    project.write(
        "in/1.zip",
        Workbooks.zip(
            Map.of(
                "x/a.csv",
                FIRST,
                "x/b.csv",
                FIRST,
                "__MACOSX/._a.csv",
                "?",
                "README.txt",
                "Hello")));
    project.write("in/2.csv", SECOND);
    project.write("in/3.zip", Workbooks.zip(Map.of("../c.csv", FIRST)));
    Project.Staged staged = project.with("file_column = 'file'").load("in");
    assertThat(staged.lines()).containsExactly("1|a|1.zip", "1|a|1.zip", "1|a|3.zip", "2|b|2.csv");
    assertThat(staged.warnings()).contains("README.txt").doesNotContain("MACOSX");
  }

  @Test
  void anArchiveOfSeveralTablesNeedsAGlob() throws IOException {
    project.write(
        "t.zip",
        Workbooks.zip(Map.of("feed/stops.csv", FIRST, "feed/routes.csv", "route,km\nA,3\n")));
    refused(() -> project.load("t.zip"), "t.zip/feed/routes.csv", "zip_files");
    assertThat(project.with("zip_files = 'stops.*'").load("t.zip").lines()).containsExactly("1|a");
    refused(
        () -> project.with("zip_files = 'trips.*'").load("t.zip"),
        "no file that zip_files matches",
        "feed/stops.csv");
  }

  @Test
  void anArchiveThatWasUnpackedWhereItLiesIsReadOnce() throws IOException {
    project.write("in/export.zip", Workbooks.zip(Map.of("a.csv", FIRST, "b.csv", SECOND)));
    project.write("in/export/a.csv", FIRST);
    assertThat(project.load("in").column("id")).containsExactly("1", "2");
  }

  @Test
  void zippingAFileKeepsItsDigest() throws IOException {
    project.write("t.csv", FIRST);
    project.write("t.zip", Workbooks.zip(Map.of("t.csv", FIRST)));
    assertThat(project.source("t.zip").files().get(0).digest())
        .isEqualTo(project.source("t.csv").files().get(0).digest());
  }

  @Test
  void aDamagedOrBoundlessArchiveIsRefused() throws IOException {
    byte[] whole = Workbooks.zip(Map.of("a.csv", FIRST));
    refused(
        () -> project.load("t.zip", Arrays.copyOf(whole, whole.length / 2)), "t.zip is cut off");
    int entry = Workbooks.firstDirectoryEntry(whole);
    whole[entry + 16] ^= 1;
    refused(() -> project.load("t.zip", whole), "checksum");
    ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).putInt(entry + 24, 1 << 30);
    refused(() -> project.load("t.zip", whole), "250 times its size");
  }
}
