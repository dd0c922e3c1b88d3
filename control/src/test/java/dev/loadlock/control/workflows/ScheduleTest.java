package dev.loadlock.control.workflows;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static Schedule schedule(String cron, String zone) {
    return Schedule.parse(cron, ZoneId.of(zone)).orElseThrow();
  }

  /** The slots that a tick at every slot's own time would run. */
  private static List<Slot> slots(Schedule schedule, String from, int count) {
    return Stream.iterate(
            schedule.next(Instant.parse(from)).orElseThrow(),
            last ->
                schedule.dueAfter(last, schedule.next(last.at()).orElseThrow().at()).orElseThrow())
        .limit(count)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      30 2 * * *     | 2026-03-28T00:00:00Z | 03-28T01:30 03-29T01:00 03-30T00:30
      30 2 * * *     | 2026-10-24T00:00:00Z | 10-24T00:30 10-25T00:30 10-26T01:30
      0,30 2,3 * * * | 2026-03-29T00:00:00Z | 03-29T01:00 03-29T01:30 03-30T00:00
      15 * * * *     | 2026-10-24T23:00:00Z | 10-24T23:15 10-25T00:15 10-25T01:15 10-25T02:15
      0 * * * *      | 2026-03-28T23:30:00Z | 03-29T00:00 03-29T01:00 03-29T02:00
      """)
  void aClockChangeLosesAndDoublesNoSlot(String cron, String from, String expected) {
    assertThat(
            slots(schedule(cron, "Europe/Berlin"), from, expected.split(" ", -1).length).stream()
                .map(slot -> slot.at().toString().substring(5, 16))
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void everyDateHasOneSlotWhereClocksChangeAtMidnight() {
    for (String zone : List.of("America/Nuuk", "America/Santiago", "America/Havana")) {
      for (String cron : List.of("30 23 * * *", "0 0 * * *")) {
        List<LocalDate> dates =
            slots(schedule(cron, zone), "2026-01-01T12:00:00Z", 365).stream()
                .map(Slot::date)
                .toList();
        assertThat(dates).isEqualTo(dates.get(0).datesUntil(dates.get(0).plusDays(365)).toList());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 2 * * mon-fri | 01-01 01-02 01-05 01-06
      0 2 * * SUN-TUE | 01-04 01-05 01-06 01-11
      0 2 * * 5-7     | 01-02 01-03 01-04 01-09
      0 2 * * 0-2     | 01-04 01-05 01-06 01-11
      0 2 * * 0,6     | 01-03 01-04 01-10 01-11
      0 2 * * 7       | 01-04 01-11 01-18 01-25
      0 2 * * */2     | 01-01 01-03 01-04 01-06
      0 2 * * 1-5/2   | 01-02 01-05 01-07 01-09
      0 2 13 * 5      | 01-02 01-09 01-13 01-16
      0 2 */10 * *    | 01-01 01-11 01-21 01-31 02-01
      0 2 31 * *      | 01-31 03-31 05-31 07-31
      0 2 1 */3 *     | 01-01 04-01 07-01 10-01
      0 2 1 jan,JUL * | 01-01 07-01 01-01 07-01
      0 2 29 2 *      | 02-29 02-29
      @monthly        | 02-01 03-01
      """)
  void daysMeanWhatTheyDoInCron(String cron, String expected) {
    Schedule schedule = schedule(cron, "UTC");
    List<Slot> slots = slots(schedule, "2026-01-01T00:00:00Z", expected.split(" ", -1).length);
    assertThat(
            slots.stream().map(slot -> slot.date().toString().substring(5)).collect(joining(" ")))
        .isEqualTo(expected);
    for (int i = 1; i < slots.size(); i++) {
      assertThat(schedule.latest(slots.get(i).at())).contains(slots.get(i));
      assertThat(schedule.latest(slots.get(i).at().minusMillis(1))).contains(slots.get(i - 1));
    }
  }

  @Test
  void catchingUpTakesTheLastSlotOfEachDate() {
    Schedule schedule = schedule("*/20 */6 * * *", "UTC");
    Instant now = Instant.parse("2026-03-02T06:30:00Z");
    Slot first =
        schedule
            .dueAfter(schedule.latest(Instant.parse("2026-03-01T01:00:00Z")).orElseThrow(), now)
            .orElseThrow();
    Slot second = schedule.dueAfter(first, now).orElseThrow();
    assertThat(first.at()).isEqualTo("2026-03-01T18:40:00Z");
    assertThat(second.at()).isEqualTo("2026-03-02T06:20:00Z");
    assertThat(schedule.dueAfter(second, now)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "nightly",
        "0 2 * *",
        "0 0 2 * * *",
        "60 2 * * *",
        "0 24 * * *",
        "0 2 30 2 *",
        "*/0 * * * *",
        "0 2 * * 8",
        "0 22-2 * * *",
        "0 2 L * *",
        "0, 2 * * *"
      })
  void textThatNamesNoSlotsIsNoSchedule(String text) {
    assertThat(Schedule.parse(text, ZoneOffset.UTC)).isEmpty();
  }
}
