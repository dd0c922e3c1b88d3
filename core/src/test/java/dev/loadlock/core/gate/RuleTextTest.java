package dev.loadlock.core.gate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableShape;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuleTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "true); drop table t; select (1",
        "true) or (true",
        "(true",
        "a in (select 1)",
        "a in ( /**/ FROM t)",
        "a = 'x",
        "a /* b",
        "a = $$x$$",
        "a = ?",
        " -- only a comment",
        "a = E'\\'' or b"
      })
  void aConditionThatCouldReachBeyondItsRowIsRefused(String text) {
    assertThatThrownBy(() -> RowCondition.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aConditionKeepsItsTextAndLosesItsComments() {
    RowCondition condition =
        RowCondition.parse(
            "extract(year from date)>=1.5e3 --)\nand (b).\"F\"<>'; select' or c>date '2020-01-01'");
    assertThat(condition.sql(List.of("date")))
        .isEqualTo(
            "(extract ( year from null ) >= 1.5e3 and ( b ) . \"F\" <> '; select' or c > date '2020-01-01')");
    assertThat(condition.calls()).containsExactly("extract", "and", "f");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a",
        "a)",
        "[a",
        "*a",
        "a**",
        "(?=a)a",
        "(a)\\1",
        "\\ba",
        "a{2,1}",
        "a{1001}",
        "[z-a]",
        "\\p{Nope}",
        "a\\"
      })
  void aPatternThatSomeEngineCannotRunIsRefused(String text) {
    assertThatThrownBy(() -> ValuePattern.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aRewrittenPatternMatchesWhatTheWrittenOneDoes() {
    List<String> units =
        List.of("a", "b", ".", "\\d", "\\W", "[^a1]", "[a-b-]", "(a|b1|)", "\\.", "é");
    List<String> repeats = List.of("", "", "*", "+?", "?", "{2}", "{0,2}", "{1,}", "|");
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      String written =
          Stream.generate(
                  () ->
                      units.get(random.nextInt(units.size()))
                          + repeats.get(random.nextInt(repeats.size())))
              .limit(3)
              .collect(joining());
      Pattern portable = Pattern.compile(ValuePattern.parse(written).portable());
      for (String value : List.of("", "a", "ab", "aab", "b1", "a1.", "é-", "\n", "11é", "abab")) {
        assertThat(portable.matcher(value).matches())
            .as("%s on %s", written, value)
            .isEqualTo(value.matches(written));
      }
    }
  }

  @Test
  void freshnessCountsBackInTheProjectsZone() {
    Map.of(
            ColumnType.DATE, "2026-03-05",
            ColumnType.TIMESTAMP, "2026-03-05 07:00:00",
            ColumnType.TIMESTAMPTZ, "2026-03-04 22:00:00+00")
        .forEach(
            (type, since) -> {
              Column column = new Column("at", type);
              Fitting fitting =
                  new Fitting(
                      name -> column,
                      new TableShape(List.of(column), List.of("at"), Map.of()),
                      Instant.parse("2026-03-05T22:00:00Z"),
                      ZoneId.of("Asia/Tokyo"));
              Check check =
                  new Freshness(
                      List.of(new Freshness.Limit("at", Duration.ofDays(1), Optional.empty())));
              assertThat(check.fitted(fitting).measures())
                  .containsExactly(new Measure.Staleness(column, since));
            });
  }
}
