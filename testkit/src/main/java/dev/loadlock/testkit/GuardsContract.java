package dev.loadlock.testkit;

import static dev.loadlock.testkit.Outcomes.blocked;
import static dev.loadlock.testkit.Outcomes.published;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.gate.Gate;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guards that see more than one run's row count. */
abstract class GuardsContract extends Contract {
  GuardsContract(Function<Path, TargetFixture> fixtures) {
    super(fixtures);
  }

  @BeforeEach
  void saveReopening() {
    keepOpen();
  }

  @Test
  void keyLossCountsDistinctKeysAndPassesAtItsLimit() {
    rig.settings("unique_key = ['ID']");
    published(4, rig.load(ids(1, 4)));
    blocked(rig.load(ids(4, 7)), "guards.key_loss")
        .startsWith("Safety guard: the source returned 4 rows for raw.t, which has 4.")
        .contains(
            "lose 3 (75%; the limit is 50%) of the 4 keys (id) of the whole table",
            "(1), (2), (3)");
    published(6, rig.load("id,v/3,a/3,a/3,a/4,a/,a/,a"));
    blocked(rig.load("id,v/3,a/5,a/6,a"), "guards.key_loss")
        .contains("of the 3 keys", "(4), (NULL)");
    published(3, rig.load("id,v/3,a/,a/6.5,a"));
    rig.source().put("t", "id,v/x,a/y,a/z,a");
    blocked(rig.fullRefresh(), "guards.key_loss");
  }

  @Test
  @OfDatabases
  void keyLossKeepsToTheRangeThatIsReplaced() {
    rig.settings(
        DELETE_INSERT, "cursor_column = 'id'", "unique_key = ['v']", "guards.key_loss = '0%'");
    published(3, rig.load("id,v/1,a/2,b/3,c"));
    published(1, rig.load("id,v/3,c"));
    blocked(rig.load("id,v/3,d"), "guards.key_loss").contains("that range", "(c)");
  }

  @Test
  void aLostColumnStopsRunsUntilItIsExcludedOrOneIsLetThrough() {
    published(1, rig.load("id,a,b,never/1,x,y,"));
    blocked(rig.load("id,label/1,x"), "guards.lost_column").contains("the columns a, b,");
    rig.settings("exclude_columns = ['b']");
    blocked(rig.run(), "guards.lost_column").contains("the column a,");
    published(1, rig.run(Gate.Mode.SKIP_GUARDS));
    published(1, rig.run());
  }

  @Test
  void anEmptyExtractIsForEmptySourceAloneAndHidesNoLostColumn() {
    rig.settings(
        "unique_key = ['id']", "guards = { empty_source = false, erosion = true, growth = true }");
    published(3, rig.load(ids(1, 3)));
    published(0, rig.load("id"));
    blocked(rig.load("id/1/2/3"), "guards.lost_column");
  }

  @Test
  void growthWarnsUnlessItIsTurnedOn() {
    assertThat(rig.load(ids(1, 5)).warnings()).isEmpty();
    assertThat(rig.load(ids(1, 9)).warnings()).isEmpty();
    assertThat(rig.load(ids(1, 18)).warnings())
        .singleElement()
        .asString()
        .startsWith("guards.growth");
    rig.settings("guards.growth = '10%'");
    blocked(rig.load(ids(1, 20)), "guards.growth")
        .contains("add 2 (11.1%; the limit is 10%) to the whole table");
  }

  @Test
  @OfDatabases
  void growthJudgesARangeOnlyBeforeItsLastStoredValue() {
    rig.settings(DELETE_INSERT, "cursor_column = 'id'", "lookback = 2");
    published(5, rig.load(ids(1, 5)));
    assertThat(rig.load(ids(1, 40)).warnings()).isEmpty();
    assertThat(rig.load(ids(1, 41) + "/38,x/39,x").warnings())
        .singleElement()
        .asString()
        .contains(
            "guards.growth",
            "add 2 (100%; the limit is 80%) to that range, before its last stored value");
  }

  @Test
  void erosionWarnsOnlyOfWhatTheDeleteRatioLetsThrough() {
    published(10, rig.load(ids(1, 10)));
    assertThat(rig.load(ids(1, 4)).warnings()).isEmpty();
    published(6, rig.load(ids(1, 6)));
    assertThat(rig.load(ids(1, 4)).warnings())
        .singleElement()
        .asString()
        .startsWith("guards.erosion");
  }

  @Test
  @OfDatabases
  void erosionLooksBackToASkipOrToTheTablesCreationAndIgnoresWhatWasUndone() {
    rig.settings("guards.erosion = '50%'", "undo = { runs = 2 }");
    rig.numberRuns();
    published(20, rig.load(ids(1, 20)));
    published(12, rig.load(ids(1, 12)));
    published(10, rig.load(ids(1, 10)));
    blocked(rig.load(ids(1, 9)), "guards.erosion").contains("55%; the limit is 50%", "peak of 20");
    published(9, rig.run(Gate.Mode.SKIP_GUARDS));
    String skip = rig.lastAttempt();
    published(5, rig.load(ids(1, 5)));
    String last = rig.lastAttempt();
    blocked(rig.load(ids(1, 4)), "guards.erosion").contains("peak of 9");
    published(9, rig.undo("t", last));
    published(10, rig.undo("t", skip));
    blocked(rig.load(ids(1, 9)), "guards.erosion").contains("peak of 20");
    rig.source().put("t", ids(1, 4));
    rig.execute("drop table raw.t");
    published(4, rig.run());
    published(4, rig.run());
  }

  @Test
  @OfDatabases
  @OfTransactions
  void volumeLearnsFromTheLastPublishedRunOfEachDateAndErosionFromTen() {
    rig.settings("guards = { volume = true, delete_ratio = false, erosion = '50%' }");
    published(100, rig.load(ids(1, 100)));
    // The same run on each of the 21 days before; those of the first 11 had far more rows at first.
    rig.execute(
        """
        insert into _loadlock.commits
        select schema_name, table_name, generation + n + 1, attempt_id, 1, true, 100, committed_at, false,
          source_system, load_name, run_date - 21 + cast(case when n < 11 then n else n - 11 end as integer),
          case when n < 11 then 900 else 100 end, filled_columns, false, false
        from _loadlock.commits, generate_series(0, 31) numbers (n);
        update _loadlock.tables set generation = 99""");
    blocked(rig.load(ids(1, 70)), "guards.volume")
        .contains("80 to 125 rows on Thursday 2026-03-05", "the last 21 dates");
    published(80, rig.load(ids(1, 80)));
  }

  @ParameterizedTest
  @CsvSource({"dimensions, diff_delete", "dimensions, full_reload", "facts, truncate_insert_full"})
  @OfDatabases
  void eachSourceSystemAndEachLoadHasItsOwnPast(String kind, String pattern) {
    String table = kind + ".w.unique_key = ['ID']";
    String guards = "guards = { key_loss = '40%', erosion = '0%', delete_ratio = false }";
    published(3, feed(table, "a", pattern, "(1, 'x'), (2, 'y'), (3, 'z')) r (id, v)", guards));
    published(2, feed(table, "b", pattern, "(7), (8)) r (id)", guards));
    published(2, feed(table, "b", pattern, "(7), (8)) r (id)", guards));
    blocked(
            feed(table, "a", pattern, "(1), (7)) r (id)", guards),
            "guards.key_loss",
            "guards.lost_column",
            "guards.erosion")
        .contains("source system a", "(2), (3)", "the column v", "peak of 3");
  }

  @Test
  @OfDatabases
  void aWindowHasNoErosion() {
    String row = "(date '2026-03-05')";
    String table = "facts.w.date_column = 'd'";
    published(2, feed(table, "a", "truncate_insert_full", row + ", " + row + ") r (d)", ""));
    published(
        1,
        feed(
            table,
            "a",
            "truncate_insert_periodic",
            row + ") r (d) where d < {{window_end}} and d >= {{window_start}}",
            "guards.erosion = '0%'"));
  }

  @Test
  void aWarningAboutAnEmptySourceLeavesTheOtherGuardsOn() {
    rig.settings("unique_key = ['id']", "guards = { empty_source = 'warn' }");
    published(3, rig.load(ids(1, 3)));
    blocked(rig.load("id,v"), "guards.delete_ratio", "guards.key_loss");
    rig.settings("unique_key = ['id']", "guards = { empty_source = false }");
    published(0, rig.run());
  }
}
