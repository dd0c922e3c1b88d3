package dev.loadlock.core.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.measure.CheckContext;
import dev.loadlock.core.measure.Measure;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.measure.RowCondition;
import dev.loadlock.core.measure.RowRule;
import dev.loadlock.core.measure.Tally;
import dev.loadlock.core.measure.ValuePattern;
import dev.loadlock.core.rule.Percent;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnOrigin;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.Heading;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.table.TableShape;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Checks as a project file writes them, fitted to a table and judged on given counts. */
class ChecksTest {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", ColumnType.BIGINT),
          new Column("v", ColumnType.TEXT),
          new Column("day", ColumnType.DATE),
          new Column("x", ColumnType.DOUBLE),
          new Column("at", ColumnType.TIME),
          new Column("ok", ColumnType.BOOLEAN),
          new Column("blank", ColumnType.TEXT));
  private static final TableShape SHAPE =
      new TableShape(
          COLUMNS,
          COLUMNS.stream().map(Column::name).toList(),
          Map.of(
              "blank", new ColumnOrigin(new Heading("blank", 1), false, false),
              "id", new ColumnOrigin(new Heading("id", 1), true, false)));
  private static final CheckContext FITTING =
      new CheckContext(
          name -> SHAPE.find(name).orElse(new Column(name, ColumnType.TEXT)),
          SHAPE,
          Instant.parse("2026-03-05T12:00:00Z"),
          ZoneOffset.UTC);
  private static final Tally ONE = new Tally(1, List.of(List.of("7")));

  private static CheckRule each(RowRule... rules) {
    return new EachRow("rule", List.of(rules)).fitted(FITTING);
  }

  private static CheckRule fresh(String column) {
    return new Freshness(List.of(new Freshness.Limit(column, Duration.ofDays(2), Optional.empty())))
        .fitted(FITTING);
  }

  private static CheckRule unique(CheckRule.Among among, List<List<String>> keys) {
    return new CheckRule.Unique(keys, among).fitted(FITTING);
  }

  private static Measures counted(List<CheckRule> checks, Tally each) {
    Map<Measure, Tally> tallies = new HashMap<>();
    new Checks(checks, Set.of()).measures().forEach(measure -> tallies.put(measure, each));
    return new Measures(9, 9, tallies);
  }

  private static void verify(CheckRule check, String described, String failure) {
    assertThat(check.describe()).isEqualTo(described);
    assertThat(check.judge(counted(List.of(check), Tally.ZERO))).isEmpty();
    assertThat(check.judge(counted(List.of(check), ONE))).contains(failure);
  }

  @Test
  void aRowLevelCheckNamesItsColumnItsRuleAndItsExamples() {
    String counts = " in 1 of 9 rows, such as ";
    verify(each(new RowRule.Required("ID")), "rule (id)", "id is NULL" + counts + "(7)");
    verify(
        each(new RowRule.Listed("V", List.of("a", "b"))),
        "rule (v (a, b))",
        "v is not a or b" + counts + "(7)");
    verify(
        each(new RowRule.Bounded("ID", Map.of("min", 1L))),
        "rule (id (min 1))",
        "id is below 1" + counts + "(7)");
    verify(
        each(new RowRule.Matching("V", ValuePattern.parse("a+"))),
        "rule (v a+)",
        "v does not match a+" + counts + "(7)");
    verify(
        each(new RowRule.Referring("ID", new TableName("raw", "u"), "k")),
        "rule (id raw.u.k)",
        "id is not in raw.u.k" + counts + "(7)");
    verify(
        each(new RowRule.Holding("big", RowCondition.parse("ID > 9"))),
        "rule (big ID > 9)",
        "big (ID > 9) is false" + counts + "(id) = (7)");
    assertThat(new RowRule.Required("id").setting()).isEqualTo("id");
    assertThat(new RowRule.Listed("v", List.of("a")).shown()).containsExactly("v");
  }

  @Test
  void keysAndFreshnessSayWhatTheyCounted() {
    verify(
        unique(CheckRule.Among.STAGED, List.of(List.of("ID"))),
        "unique (id)",
        "1 repeated key of (id): (7)");
    verify(
        unique(CheckRule.Among.TABLE, List.of(List.of("id"), List.of("v"))),
        "unique_in_table ((id), (v))",
        "the table would have 1 repeated key of (id): (7); 1 repeated key of (v): (7)");
    verify(
        fresh("DAY"),
        "freshness (day 2d)",
        "the newest day (7) is older than 2d, that is before 2026-03-03");
    assertThat(fresh("day").judge(counted(List.of(fresh("day")), new Tally(1, List.of()))))
        .get()
        .asString()
        .startsWith("the newest day is");
    assertThat(fresh("blank").measures()).isEmpty();
    assertThatThrownBy(() -> fresh("v")).hasMessageContaining("needs dates or timestamps");
    assertThat(new Tally(2, ONE.examples()).withExamples("2 keys"))
        .isEqualTo("2 keys, among them (7)");
    assertThat(new CheckRule.MaxRowDrop(new Percent(5)).describe()).isEqualTo("max_row_drop 5%");
  }

  @Test
  void aLongListOfAcceptedValuesIsCounted() {
    assertThat(new RowRule.Listed("v", Collections.nCopies(10, "a")).flaw()).endsWith("a or a");
    assertThat(new RowRule.Listed("v", Collections.nCopies(11, "a")).flaw())
        .endsWith("the 11 accepted values");
  }

  @Test
  void valuesAreComparedInTheColumnsType() {
    assertThat(listed("x", new BigDecimal("1E+2"), "high")).isEqualTo("double [100]");
    assertThat(listed("at", "09:30", "noon")).isEqualTo("time [09:30]");
    assertThat(listed("ok", true)).isEqualTo("text [true]");
    assertThat(new RowRule.Bounded("id", Map.of("max", "7")).fitted(FITTING))
        .isEqualTo(
            new RowRule.Bounded("id", Map.of("max", "7"), Optional.empty(), Optional.of("7")));
    assertThat(
            ((RowRule.Bounded) new RowRule.Bounded("v", Map.of("min", "b")).fitted(FITTING)).min())
        .contains("b");
    assertThatThrownBy(() -> each(new RowRule.Bounded("v", Map.of("min", 9L))))
        .hasMessageContaining("needs values like 9");
  }

  private static String listed(String column, Object... values) {
    RowRule.Listed rule =
        (RowRule.Listed) new RowRule.Listed(column, List.of(values)).fitted(FITTING);
    return rule.comparedAs() + " " + rule.values();
  }

  @Test
  void aColumnThatHasNeverHeldAValueSuitsAnyRule() {
    for (String column : List.of("blank", "absent")) {
      RowRule bounded = new RowRule.Bounded(column, Map.of("min", 9L));
      assertThat(bounded.fitted(FITTING)).isEqualTo(bounded);
    }
    RowRule.Holding rule =
        (RowRule.Holding)
            new RowRule.Holding("e", RowCondition.parse("blank > id")).fitted(FITTING);
    assertThat(rule.sql()).isEqualTo("(null > id)");
  }

  @Test
  void eachCheckBlocksWarnsOrQuarantines() {
    TableName other = new TableName("raw", "u");
    List<CheckRule> all =
        List.of(
            unique(CheckRule.Among.STAGED, List.of(List.of("id"))),
            unique(CheckRule.Among.TABLE, List.of(List.of("v"))),
            each(new RowRule.Referring("id", other, "k")),
            new EachRow("not_null", List.of(new RowRule.Required("v"))));
    Checks checks =
        new Checks(
            all, Set.of("not_null"), Optional.of(new Quarantine(List.of("rule"), new Percent(2))));
    assertThat(checks.broken(counted(all, ONE)).values())
        .containsExactly(
            "checks.unique: (id) is repeated",
            "checks.unique_in_table: (v) is taken",
            "checks.rule: id is not in raw.u.k");
    assertThat(checks.broken(counted(all, Tally.ZERO))).isEmpty();
    assertThat(checks.quarantined().values()).containsExactly("checks.rule: id is not in raw.u.k");
    assertThat(checks.referencedTables()).containsExactly(other);
    assertThat(checks.describe())
        .isEqualTo(
            "unique (id) · unique_in_table (v) · rule (id raw.u.k), to quarantine up to 2% · not_null (v), only a warning");
    assertThat(checks.settings())
        .hasToString(
            "{unique=[id], unique_in_table=[v], rule={id=raw.u.k}, not_null=[v], warn=[not_null], quarantine={checks=[rule], max=2%}}");
    assertThat(Checks.NONE.settings()).isEmpty();
    assertThat(new Checks(List.of(fresh("day"), all.get(0)), Set.of()).withoutFreshness().all())
        .containsExactly(all.get(0));
  }
}
