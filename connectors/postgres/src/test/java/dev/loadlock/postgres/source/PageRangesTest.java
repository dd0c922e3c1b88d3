package dev.loadlock.postgres.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "at < NOW() - interval '1 hour'|false",
        "day < current_date|false",
        "at < 'today'|false",
        "age(born) > '1 year'|false",
        "at < localtimestamp|false",
        "age > 18 and known|true"
      })
  void aConditionThatAsksForTheTimeHasOneReader(String condition, boolean isDivided) {
    PostgresRelation relation =
        new PostgresRelation(
            null,
            "t",
            List.of(),
            condition,
            true,
            Optional.of(new PostgresRelation.Storage(List.of(9L), "{1}")));
    assertThat(relation.isRepeatable()).isEqualTo(isDivided);
  }
}
