package dev.loadlock.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageRangesTest {
  @Test
  void eachRangeGetsAnEqualShareOfThePagesOfAllPartitions() {
    assertThat(starts(List.of(0L, 1000L))).containsExactly(250L, 500L, 750L);
    assertThat(starts(List.of(100L, 100L, 100L, 100L, 100L, 700L)))
        .containsExactly(50L, 100L, 400L);
  }

  private static List<Long> starts(List<Long> files) {
    return IntStream.range(1, 4).mapToObj(range -> PageRanges.start(files, range, 4)).toList();
  }
}
