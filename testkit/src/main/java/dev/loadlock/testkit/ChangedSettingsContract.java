package dev.loadlock.testkit;

import static dev.loadlock.testkit.Outcomes.failed;
import static dev.loadlock.testkit.Outcomes.published;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.gate.Gate;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings that are edited after a table has been loaded under others. */
abstract class ChangedSettingsContract extends Contract {
  private static final String BY_ID = "cursor_column = 'id'";

  ChangedSettingsContract(Function<Path, TargetFixture> fixtures) {
    super(fixtures);
  }

  @ParameterizedTest
  @ValueSource(strings = {"where = 'id > 2'", "exclude_columns = ['v']", "cursor_start = 3"})
  void whatASettingNoLongerLeavesOutStopsTheRunUntilItIsRepaired(String setting) {
    rig.settings(APPEND, BY_ID, setting);
    assertThat(rig.load("a", ids(1, 4)).error()).isEmpty();
    rig.settings(APPEND, BY_ID);
    failed(rig.load("b", ids(5, 5))).contains(setting.split(" ", 2)[0] + " has changed since a");
    assertThat(rig.repair(Gate.Mode.SKIP_GUARDS).error()).isEmpty();
    published(1, rig.load("c", ids(6, 6)));
    assertThat(rig.rows("id, v", RAW))
        .containsExactly("1,v1", "2,v2", "3,v3", "4,v4", "5,v5", "6,v6");
  }

  @Test
  void aSettingThatLeavesOutMoreStopsNothing() {
    rig.settings(APPEND, BY_ID, "where = 'id  >  0'");
    published(2, rig.load("a", ids(1, 2)));
    rig.settings(APPEND, BY_ID, "where = 'id > 0'", "exclude_columns = ['v']", "cursor_start = 2");
    published(1, rig.load("b", ids(3, 3)));
  }

  @Test
  void aNewColumnWithValuesInStoredRowsStopsAnAppend() {
    rig.settings(APPEND, BY_ID);
    published(2, rig.load("id/1/2"));
    published(1, rig.load("id,v/1,/2,/3,c"));
    failed(rig.load("id,v,w/1,,x/2,,/3,c,/4,d,y")).contains("values in w", "--repair");
    assertThat(rig.repair(Gate.Mode.ENFORCE).error()).isEmpty();
    assertThat(rig.rows()).containsExactly("1,,x", "2,,", "3,c,", "4,d,y");
  }

  @ParameterizedTest
  @ValueSource(strings = {MERGE, DELETE_INSERT, DELETE_INSERT + "\nreplace_key = ['id']"})
  @OfDatabases
  void otherStrategiesFillSuchAColumn(String strategy) {
    rig.settings(strategy, BY_ID);
    published(3, rig.load("id/1/2/3"));
    assertThat(rig.load("id,v/1,a/2,/3,c/4,d").error()).isEmpty();
    assertThat(rig.rows()).containsExactly("1,a", "2,", "3,c", "4,d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", MERGE, DELETE_INSERT + "\n" + BY_ID, DELETE_INSERT + "\nreplace_key = ['id']"})
  @OfDatabases
  void turningToAppendRepeatsNoFile(String strategy) {
    rig.settings(strategy);
    published(3, rig.load("a", ids(1, 3)));
    rig.settings(APPEND);
    published(1, rig.load("b", ids(4, 4)));
  }

  @Test
  void turningToAppendStopsWhereTheSameRowsComeUnderAnotherName() {
    published(3, rig.load("a", ids(1, 3)));
    rig.source().remove("a");
    rig.settings(APPEND);
    failed(rig.load("b", ids(1, 4))).contains("already has 3 of these 4 rows");
    assertThat(rig.repair(Gate.Mode.ENFORCE).error()).isEmpty();
    published(1, rig.load("c", ids(5, 5)));
    assertThat(rig.rows()).hasSize(5);
  }
}
