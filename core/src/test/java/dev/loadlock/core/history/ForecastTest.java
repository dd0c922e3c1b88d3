package dev.loadlock.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {
  private static final LocalDate MONDAY = LocalDate.of(2025, 1, 6);
  private static final double[] WEEK = {1.1, 1.05, 1, 1, 0.95, 0.55, 0.45};
  private static final int YEARS = 20;

  private final List<CommitStats> published = new ArrayList<>();

  private void publish(int day, long rows, boolean skipped) {
    published.add(
        0, new CommitStats("t", MONDAY.plusDays(day), OptionalLong.of(rows), List.of(), skipped));
  }

  private Optional<Forecast> forecast(int day) {
    return new RunHistory(published).forecast(MONDAY.plusDays(day)).filter(Forecast::isSeasoned);
  }

  private void publishWeeks(int weeks) {
    for (int day = 0; day < 7 * weeks; day++) {
      publish(day, Math.round(10_000 * WEEK[day % 7]), false);
    }
  }

  @Test
  void itIsSilentUntilFourteenEarlierDatesHaveACount() {
    publishWeeks(2);
    publish(12, 5_500, false);

    assertThat(forecast(13)).isEmpty();
    assertThat(forecast(14)).isPresent();
  }

  @Test
  void itIsSilentOnAWeekdayThatItHasNeverSeen() {
    IntStream.range(0, 28).filter(day -> day % 7 < 5).forEach(day -> publish(day, 1000, false));

    assertThat(forecast(32)).isPresent();
    assertThat(forecast(33)).isEmpty();
  }

  @Test
  void aSundaysCountIsWrongOnAMonday() {
    publishWeeks(4);

    assertThat(forecast(34).orElseThrow().allows(4_500)).isTrue();
    assertThat(forecast(28).orElseThrow().explain())
        .isEqualTo(
            "8,800 to 13,750 rows on Monday 2025-02-03: about 11,000 by the last 28 dates, with Mondays at +10%, a trend of +0.0% a week and a usual error of 0.0%");
  }

  @Test
  void itFollowsATrendAcrossAGap() {
    IntStream.range(0, 21)
        .forEach(day -> publish(day, Math.round(1e6 * Math.pow(1.02, day)), false));

    assertThat((double) forecast(50).orElseThrow().expected())
        .isBetween(0.99e6 * Math.pow(1.02, 50), 1.01e6 * Math.pow(1.02, 50));
  }

  @Test
  void afterASkipBothLevelsAreExpectedAndThenTheOneThatLasts() {
    publishWeeks(6);
    publish(42, 5_500, true);
    assertThat(List.of(5_250L, 10_500L)).allMatch(forecast(43).orElseThrow()::allows);

    for (int day = 43; day < 70; day++) {
      long rows = Math.round(5_000 * WEEK[day % 7]);
      assertThat(forecast(day).orElseThrow().allows(rows)).as("day %d", day).isTrue();
      publish(day, rows, false);
    }
    assertThat(forecast(70).orElseThrow().allows(11_000)).isFalse();
  }

  @Test
  void aSmallTableIsAllowedTwiceTheRootOfItsCount() {
    IntStream.range(0, 14).forEach(day -> publish(day, 25, false));

    assertThat(forecast(14).orElseThrow().explain()).startsWith("15 to 35 rows");
  }

  @Test
  void aDateCountsByItsLastRunAndNeitherEmptyNorAncientOnesDo() {
    IntStream.range(0, 14).forEach(day -> publish(day, 1000, false));
    publish(14, 0, false);
    assertThat(forecast(RunHistory.DAYS).orElseThrow().dates()).isEqualTo(14);
    assertThat(forecast(RunHistory.DAYS + 1)).isEmpty();

    publish(14, 9, true);
    publish(14, 500, false);
    assertThat(forecast(15).orElseThrow().explain()).contains(": about 500 ");
    publish(15, 1000, false);
    publish(15, 2000, true);
    assertThat(forecast(16).orElseThrow().explain()).contains(": about 2,000 ");
    publish(16, 20, false);
    publish(16, 20, false);
    assertThat(forecast(17).orElseThrow().explain()).contains(": about 200 ");
  }

  @Test
  void theOldLevelIsExpectedForThreeDatesAfterASkip() {
    IntStream.range(0, 28).forEach(day -> publish(day, day < 25 ? 1000 : 100, day == 25));
    assertThat(forecast(28).orElseThrow().explain()).startsWith("80 to 1,250 rows");
    publish(28, 100, false);
    assertThat(forecast(29).orElseThrow().explain()).startsWith("80 to 125 rows");
  }

  /** The manual's rates hold for this arithmetic. If it changes, they must be measured again. */
  @Test
  void noisyCountsGiveTheRangesThatTheRatesWereMeasuredWith() {
    Random random = new Random(3);
    for (int day = 0; day < 100; day++) {
      double drift = 0.01 * day + 0.12 * random.nextGaussian() - (day % 19 == 5 ? 1 : 0);
      publish(day, Math.round(10_000 * WEEK[day % 7] * Math.exp(drift)), day == 96);
    }

    assertThat(IntStream.of(17, 97, 100).mapToObj(day -> forecast(day).orElseThrow().explain()))
        .containsExactly(
            "8,716 to 20,027 rows on Thursday 2025-01-23: about 13,212 by the last 17 dates, with Thursdays at +14%, a trend of +13.4% a week and a usual error of 9.7%",
            "6,839 to 17,479 rows on Sunday 2025-04-13: about 9,712 by the last 84 dates, with Sundays at -53%, a trend of +8.2% a week and a usual error of 12.2%",
            "18,544 to 39,029 rows on Wednesday 2025-04-16: about 26,903 by the last 84 dates, with Wednesdays at +9%, a trend of +8.8% a week and a usual error of 13.0%");
  }

  /**
   * The manual quotes these rates. Each year has a trend of its own, and one day in 25 loses 30% of
   * its rows. The guard only warns, so it learns from those days too.
   */
  @Tag("exhaustive")
  @ParameterizedTest
  @ValueSource(ints = {2, 5, 6, 7, 10, 15})
  void theManualGivesTheRatesOfSimulatedYears(int noisePercent) throws IOException {
    double[] judged = new double[2];
    double[] alarms = new double[2];
    for (int seed = 0; seed < YEARS; seed++) {
      Random random = new Random(7919L * (seed + 1000));
      double trend = random.nextDouble() - 0.3;
      published.clear();
      for (int day = 0; day < 365; day++) {
        int incident = random.nextInt(25) == 0 ? 1 : 0;
        double drift = trend * day / 365 + noisePercent / 100.0 * random.nextGaussian();
        long rows = Math.round(50_000 * WEEK[day % 7] * Math.exp(drift) * (1 - 0.3 * incident));
        Optional<Forecast> forecast = forecast(day);
        judged[incident] += forecast.isPresent() ? 1 : 0;
        alarms[incident] += forecast.filter(range -> !range.allows(rows)).isPresent() ? 1 : 0;
        publish(day, rows, false);
      }
    }
    double falseAlarms = 100 * alarms[0] / judged[0];
    double caught = 100 * alarms[1] / judged[1];
    String row =
        String.format(Locale.ROOT, "| %d%% | %.1f%% | %.2f%% |", noisePercent, caught, falseAlarms);

    assertThat(Files.readString(Path.of("../docs/guards.md")).contains(row)).as(row).isTrue();
    if (noisePercent <= 5) {
      assertThat(falseAlarms).isLessThan(1);
      assertThat(caught).isGreaterThan(95);
    }
  }
}
