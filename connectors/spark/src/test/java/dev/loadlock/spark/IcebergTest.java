package dev.loadlock.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.pipeline.Outcome;
import dev.loadlock.spark.iceberg.IcebergTable;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What a user sees of a load in Iceberg's own terms, and what Iceberg's maintenance does to the
 * next.
 */
final class IcebergTest extends OnSpark {
  @Test
  void aBlockedLoadShowsNoTableAndNoColumnAndItsHeldRowsAreABranch() {
    rig.settings("checks.unique = ['id']", "undo = false");
    ended(Outcome.Kind.BLOCKED, rig.load("id/1/1"));
    assertThat(cluster.names("raw", "*")).isEmpty();
    published(3, rig.load("id/1/2/3"));

    ended(Outcome.Kind.BLOCKED, rig.load("id,extra/4,x/4,y"));
    ended(Outcome.Kind.BLOCKED, rig.load("id/7"));
    String held = rig.lastAttempt();

    assertThat(rows()).containsExactly("1", "2", "3");
    List<String> copies = cluster.copies().toList();
    assertThat(copies).singleElement().asString().startsWith("raw.t.branch_");
    assertThat(rig.query("select * from " + copies.get(0))).containsExactly("7");
    published(1, rig.approve("t", held));
    assertThat(rows()).containsExactly("7");
    assertThat(cluster.copies()).isEmpty();
  }

  @Test
  void theRunAndTheCursorAreInTheSnapshotOfAPartitionedRange() {
    rig.settings(
        "write_strategy = 'delete_insert'",
        "cursor_column = 'Day'",
        "partition_by = ['day(DAY)', 'bucket(4, id)']");
    published(2, rig.load("id,Day/1,2026-03-04/2,2026-03-05"));

    published(2, rig.load("id,Day/3,2026-03-05/4,2026-03-06"));

    assertThat(
            rig.query(
                "select summary['loadlock.run-id'], summary['loadlock.cursor'] from raw.t.snapshots join raw.t.refs using (snapshot_id) where name = 'main'"))
        .containsExactly("2,2026-03-06");
    assertThat(
            rig.query(
                "select partition.day_day, partition.id_bucket < 4 from raw.t.partitions order by 1"))
        .containsExactly("2026-03-04,true", "2026-03-05,true", "2026-03-06,true");
  }

  @Test
  @Tag("thorough")
  void partitionsFollowTheSettingAndSurviveARewrite() {
    Supplier<List<String>> partitions =
        () ->
            cluster
                .asAnother(
                    session -> new IcebergTable(session, rig.load().table()).schema().partitions())
                .stream()
                .map(Object::toString)
                .toList();
    rig.settings("naming = 'source'", "partition_by = ['my region']");
    published(2, rig.load("n,my region/1,eu/2,us"));
    assertThat(partitions.get()).containsExactly("my region");

    rig.settings("naming = 'source'", "partition_by = ['truncate(1, my region)']");
    published(2, rig.load("n,my region/1,eu/2,eu"));
    rig.settings("naming = 'source'");
    published(2, rig.load("n,my region/1.5,us/2,us"));

    assertThat(partitions.get()).containsExactly("truncate(1, my region)");
    assertThat(rows()).containsExactly("1.50,us", "2.00,us");
    rig.settings("naming = 'source'", "partition_by = ['day(n)']");
    assertThatThrownBy(rig::plan)
        .hasMessageContaining("partition_by cannot use day(n), since that column is decimal");
  }

  @Test
  @Tag("thorough")
  void compactionAndExpiryLoseNeitherTheLoadedFilesNorHeldRows() {
    String compact =
        "call own.system.rewrite_data_files(table => 'raw.t', options => map('rewrite-all', 'true'))";
    rig.settings("write_strategy = 'append'", "undo = false");
    published(2, rig.load("a", "id/1/2"));
    published(1, rig.load("b", "id/3"));
    rig.execute(
        compact
            + "; call own.system.expire_snapshots(table => 'raw.t', older_than => timestamptz '2999-01-01 00:00:00')");
    published(1, rig.load("c", "id/4"));
    assertThat(rows()).containsExactly("1", "2", "3", "4");

    rig.settings("");
    List.of("a", "b").forEach(file -> rig.source().put(file, "id"));
    ended(Outcome.Kind.BLOCKED, rig.run());
    String held = rig.lastAttempt();
    rig.execute(compact);
    published(1, rig.approve("t", held));
    String approval = rig.lastAttempt();
    rig.execute(compact);
    published(4, rig.undo("t", approval));
    assertThat(rows()).containsExactly("1", "2", "3", "4");
  }

  @Test
  @Tag("thorough")
  void aLostOrNewerLedgerIsRefusedRatherThanGuessedAt() {
    rig.settings("write_strategy = 'append'");
    published(1, rig.load("a", "id/1"));
    String ledger = "_loadlock." + cluster.names("_loadlock", "*_ledger").findFirst().orElseThrow();

    rig.execute("alter table " + ledger + " set tblproperties ('loadlock.format' = '99')");
    ended(Outcome.Kind.REFUSED, rig.run()).contains("format version 99", "Upgrade");
    rig.execute("drop table " + ledger);
    ended(Outcome.Kind.FAILED, rig.run()).contains("--full-refresh");

    published(1, rig.fullRefresh());
    published(0, rig.run());
  }

  @Test
  void textAndTimesReachTheTableAndComeBackAsTheyWere() {
    String text = "it's \\n ${env:HOME} \"q\" `b` ?";
    rig.settings("naming = 'source'", "checks.accepted_values.'a`\"b' = ['''" + text + "''']");

    published(
        1,
        rig.load(
            "a`\"b,day,wall,instant,n/"
                + text
                + ",1582-10-10,2026-03-29 02:30:00.000001,0001-01-01 12:00:00+02,999999999999999999999999999999999999.99"));

    assertThat(rows())
        .containsExactly(
            text
                + ",1582-10-10,2026-03-29 02:30:00.000001,0001-01-01 10:00:00+00,999999999999999999999999999999999999.99");
  }

  @Test
  @Tag("thorough")
  void aConditionCannotRunCodeOrLeaveItsPlace() {
    rig.settings("checks.expression.e = \"java_method('java.lang.String', 'valueOf', 1) = '1'\"");
    ended(Outcome.Kind.FAILED, rig.load("id/1")).contains("It calls java_method");
    rig.settings("where = 'id = 1) or (true'");
    ended(Outcome.Kind.FAILED, rig.run()).contains("where must be one SQL condition");
    assertThatThrownBy(() -> rig.query("select reflect('java.lang.String', 'valueOf', 1)"))
        .hasMessageContaining("read-only");
  }
}
