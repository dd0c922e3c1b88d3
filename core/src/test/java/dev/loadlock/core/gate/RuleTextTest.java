package dev.loadlock.core.gate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.check.CheckRule;
import dev.loadlock.core.check.Freshness;
import dev.loadlock.core.measure.CheckContext;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.core.measure.ValuePattern;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      value = {
        "\\Aa|b\\z -> ^a|b$",
        "(?i)k. -> [Kk][^\\n]",
        "(?s).{ -> (?:[^a]|a)\\{",
        "(?i)\\{ -> [\\{]",
        "(?i){ -> [\\{]",
        "[[:digit:]&\\]] -> [\\&0-9\\]]",
        "\\D -> [^0-9]",
        "(?i)é -> [Éé]",
        "\\\\(?:a)*? -> [\\\\](?:a)*",
        "a{2}b{1,}c{0} -> a{2,2}b{1,1}b*",
        "a{300,1000} -> a{255,255}a{45,255}a{0,255}a{0,235}"
      })
  void aPatternIsRewrittenToListedCharactersAndShortRepeats(String written, String portable) {
    assertThat(ValuePattern.parse(written).portable())
        .isEqualTo("^(?:" + portable.replace("\\n", "\n") + ")$");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      value = {
        "\\ba -> not every engine has \\b",
        "a{,2} -> a repeat needs its least count, as in {0,5}",
        "a{9999999999} -> a repeat counts to 1,000 at most",
        "\\p{Cs} -> \\p{Cs} matches no character",
        "(a -> a parenthesis is not closed",
        "[^\\s\\S] -> [^\\s\\S] matches no character"
      })
  void aRefusedPatternIsToldWhy(String written, String why) {
    assertThatThrownBy(() -> ValuePattern.parse(written)).hasMessage(why);
  }

  @Test
  void aPatternThatWouldFillTheStackOrTheHeapIsRefused() {
    String deepest = "(".repeat(100) + "a" + ")".repeat(100);
    assertThat(ValuePattern.parse(deepest + deepest).portable()).hasSize(808);
    assertThatThrownBy(() -> ValuePattern.parse("(" + deepest + ")")).hasMessageContaining("nest");
    assertThatThrownBy(() -> ValuePattern.parse("(".repeat(40) + "a" + "){1,}".repeat(40)))
        .hasMessageContaining("too large");
  }

  @Test
  void aConditionKnowsItsColumnsFromItsCallsAndLiterals() {
    RowCondition condition =
        RowCondition.parse("\"a\"\"b\" = 'it''s' or f(7) = t.c or cast(a as d) = x");
    assertThat(condition.literals()).containsExactly("it's", "7");
    assertThat(condition.mentioned(List.of("a\"b", "f", "c", "d", "A", "x", "y")))
        .containsExactly("a\"b", "A", "x");
    assertThat(RowCondition.parse("1 + (2)").calls()).isEmpty();
    assertThat(RowCondition.parse("a").sql()).isEqualTo("(a)");
    assertThatThrownBy(() -> RowCondition.parse("from t")).hasMessageContaining("holds a query");
    assertThatThrownBy(() -> RowCondition.parse("a;")).hasMessage("it holds ; outside quotes");
    assertThatThrownBy(() -> RowCondition.parse("'\0'")).hasMessage("it holds a NUL character");
  }

  @Test
  @Tag("exhaustive")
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
              CheckContext context =
                  new CheckContext(
                      name -> column,
                      new TableShape(List.of(column), List.of("at"), Map.of()),
                      Instant.parse("2026-03-05T22:00:00Z"),
                      ZoneId.of("Asia/Tokyo"));
              CheckRule check =
                  new Freshness(
                      List.of(new Freshness.Limit("at", Duration.ofDays(1), Optional.empty())));
              assertThat(check.fitted(context).measures())
                  .containsExactly(new Measure.Staleness(column, since));
            });
  }
}
