package dev.loadlock.core.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.table.ColumnType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CursorValueTest {
  private static Optional<String> parsed(String text, ColumnType type) {
    return CursorValue.parse(text, type, ZoneId.of("Europe/Berlin")).map(CursorValue::text);
  }

  @Test
  void anInstantWithoutAnOffsetIsInTheProjectsZone() {
    assertThat(parsed("2026-07-01", ColumnType.TIMESTAMPTZ)).contains("2026-06-30 22:00:00+00");
    assertThat(parsed("2026-07-01T09:00:00.0007+09:00", ColumnType.TIMESTAMPTZ))
        .contains("2026-07-01 00:00:00.0007+00");
  }

  @Test
  void aBoundIsNeverRoundedOrStrippedOfItsOffset() {
    assertThat(parsed("2026-07-01 10:00", ColumnType.DATE)).isEmpty();
    assertThat(parsed("2026-07-01 10:00Z", ColumnType.TIMESTAMP)).isEmpty();
    assertThat(parsed("2026-02-30", ColumnType.DATE)).isEmpty();
  }

  @Test
  void lookingBackPartOfADayCoversThatDate() {
    CursorValue date =
        CursorValue.parse("2026-03-05", ColumnType.DATE, ZoneOffset.UTC).orElseThrow();
    assertThat(
            date.plus(
                    new CursorStep.Span("lookback", Duration.ofHours(26)), BigInteger.ONE.negate())
                .text())
        .isEqualTo("2026-03-03");
  }

  @Test
  void textIsOrderedByCodePointAsEnginesOrderIt() {
    assertThat(new CursorValue.Textual("\uFF5E").compareTo(new CursorValue.Textual("😀")))
        .isNegative();
  }
}
