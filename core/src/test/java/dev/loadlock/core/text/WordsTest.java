package dev.loadlock.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 999, 1000, -999, -1000, -100_000, 1_234_567, Long.MIN_VALUE})
  void numbersAreGroupedInThrees(long number) {
    assertThat(Words.number(number)).isEqualTo(String.format(Locale.ROOT, "%,d", number));
  }
}
