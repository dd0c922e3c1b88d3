package dev.loadlock.spark.source.files.executor;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.duckdb.DuckDbEngine;
import dev.loadlock.files.listing.LocalFile;
import dev.loadlock.sql.Quote;
import dev.loadlock.testkit.Fuzz;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged Parquet footers. A footer has no checksum, so only its structure can be held to. */
class FooterFuzzTest {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  @TempDir Path folder;

  @Test
  void aFooterGivesWholeColumnsOrIsRefused() throws Exception {
    byte[] valid = footerOf("select 1.5 a, [now()] b, {'x': 1, 'y': map {'k': 2}} c from range(3)");
    Answer.Footer intact = read(valid);
    assertThat(columns(intact)).isEqualTo(3);
    Fuzz.run(
        "Parquet footers",
        2000,
        mutator -> {
          Answer.Footer footer = read(mutator.damage(valid, 2, List.of()));
          assertThat(footer.rows()).isNotNegative();
          assertThat(columns(footer)).isPositive();
        });
  }

  @Test
  void aListOfMillionsIsRefusedBeforeItFillsTheHeap() {
    // The schema, as 2^25 empty structs.
    byte[] footer = Arrays.copyOf(HexFormat.of().parseHex("29fc80808010"), (1 << 25) + 7);
    assertThatThrownBy(() -> read(footer))
        .isInstanceOf(RunFailure.class)
        .hasMessageContaining("damaged");
  }

  private static int columns(Answer.Footer footer) {
    int columns = 0;
    for (Iterator<ParquetElement> rest = footer.schema().iterator(); rest.hasNext(); columns++) {
      skipColumn(rest);
    }
    return columns;
  }

  private static void skipColumn(Iterator<ParquetElement> rest) {
    int children = rest.next().children();
    assertThat(children).isNotNegative();
    for (int i = 0; i < children; i++) {
      skipColumn(rest);
    }
  }

  private byte[] footerOf(String query) throws Exception {
    Path file = folder.resolve("valid.parquet");
    try (Connection engine = DuckDbEngine.inMemory(folder);
        Statement statement = engine.createStatement()) {
      statement.execute("copy (" + query + ") to " + Quote.literal(file.toString()));
    }
    byte[] bytes = Files.readAllBytes(file);
    int end = bytes.length - 8;
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    return Arrays.copyOfRange(bytes, end - length, end);
  }

  private Answer.Footer read(byte[] footer) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(footer.length + 12).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC).put(footer).putInt(footer.length).put(MAGIC);
    Path file = Files.write(folder.resolve("t.parquet"), bytes.array());
    return ParquetSchema.read(new LocalFile(file, "t.parquet", "t.parquet"), new Cancellation());
  }
}
