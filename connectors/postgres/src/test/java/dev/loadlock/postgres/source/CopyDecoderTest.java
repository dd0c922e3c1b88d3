package dev.loadlock.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyDecoderTest {
  private static final String HEADER = "5047434f50590aff0d0a000000000000000000";
  // 7, 1.50 and é.
  private static final String ROW =
      "0003" + "0000000400000007" + "0000000c000200000000000200011388" + "00000002c3a9";

  private static CopyDecoder decoder() {
    return new CopyDecoder(
        Stream.of(ColumnType.INTEGER, ColumnType.decimal(6, 2), ColumnType.TEXT)
            .map(type -> new BatchColumn(type, 1))
            .toList(),
        column -> new RunFailure("misfit in " + column));
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex);
  }

  @Test
  void aStreamIsCompleteOnlyWithItsTrailer() {
    CopyDecoder decoder = decoder();
    assertThat(decoder.decode(bytes(HEADER + ROW), 0)).isTrue();
    assertThatThrownBy(decoder::verifyEnded).hasMessageContaining("the end is missing");
    assertThat(decoder.decode(bytes("ffff"), 0)).isFalse();
    decoder.verifyEnded();
    assertThatThrownBy(() -> decoder.decode(bytes(ROW), 0)).hasMessageContaining("follows the end");
  }

  @Test
  void aRowCutAnywhereIsRefused() {
    for (int length = 2; length < ROW.length(); length += 2) {
      byte[] cut = bytes(HEADER + ROW.substring(0, length));
      assertThatThrownBy(() -> decoder().decode(cut, 0)).hasMessageContaining("cut off");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "c3a9, c328, not UTF-8",
    "1388, 2710, out of range",
    "1388, 1389, misfit in 1",
    "00000002c3, 7fffffffc3, cut off",
    "c3a9, c3a900, to spare"
  })
  void aValueThatIsWrongIsNeverPassedOn(String right, String wrong, String expected) {
    assertThatThrownBy(() -> decoder().decode(bytes(HEADER + ROW.replace(right, wrong)), 0))
        .hasMessageContaining(expected);
  }

  @Test
  void noChangedByteCausesAnythingButARowOrAWordedFailure() {
    Set<String> results = new HashSet<>();
    for (int at = 0; at < bytes(HEADER + ROW).length; at++) {
      for (int value = 0; value < 256; value++) {
        byte[] message = bytes(HEADER + ROW);
        message[at] = (byte) value;
        try {
          results.add("row " + decoder().decode(message, 0));
        } catch (RunFailure e) {
          results.add(e.kind().name());
        }
      }
    }
    assertThat(results).containsExactlyInAnyOrder("row true", "RETRYABLE", "PERMANENT");
  }
}
