package dev.loadlock.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.testkit.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The faster routes give what the general ones do. */
class ShortcutsTest {
  @TempDir Path folder;

  private Rig rig() {
    return new Rig(new DuckDbFixture(folder.resolve("w.duckdb")), folder);
  }

  private static String filler(int count) {
    return IntStream.range(100, 100 + count).mapToObj(id -> "/" + id + ",z,1,1").collect(joining());
  }

  // Without further rows, the stage is too large beside the table for the shorter route.
  @ParameterizedTest
  @ValueSource(ints = {0, 40})
  void aMergeWritesValuesThatAreEqualButNotTheSame(int furtherRows) {
    Rig rig = rig();
    rig.execute(
        "create schema raw; create table raw.t (id bigint, name varchar collate nocase, share bigint, n bigint)");
    rig.settings("write_strategy = 'merge'", "unique_key = ['id']");
    assertThat(rig.load("a", "id,name,share,n/1,a,0,/2,b,1,7" + filler(furtherRows)).error())
        .isEmpty();

    assertThat(rig.load("b", "id,name,share,n/1,A,0,5/2,b,1,7/3,c,2,").error()).isEmpty();
    assertThat(
            rig.query(
                "select id, name, share, coalesce(n, 0) from raw.t where id < 100 order by id"))
        .containsExactly("1,A,0,5", "2,b,1,7", "3,c,2,0");

    assertThat(rig.undo("t", rig.lastAttempt()).error()).isEmpty();
    assertThat(rig.query("select id, name, coalesce(n, 0) from raw.t where id < 100 order by id"))
        .containsExactly("1,a,0", "2,b,7");
    assertThat(rig.query("select count(*) from raw.t")).containsExactly("" + (2 + furtherRows));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 40})
  void aQuarantineLeavesOutItsRowsHoweverFewTheyAre(int furtherRows) {
    Rig rig = rig();
    rig.settings(
        "checks = { not_null = ['n'], quarantine = { checks = ['not_null'], max = '90%' } }");
    assertThat(rig.load("id,name,share,n/1,a,1,/2,b,1,7" + filler(furtherRows)).error()).isEmpty();
    assertThat(rig.query("select min(id), count(*) from raw.t"))
        .containsExactly("2," + (1 + furtherRows));
    assertThat(rig.query("select id from raw.t_quarantine")).containsExactly("1");
  }

  @Test
  void theUndoOfAReplaceKeepsWhatWasAddedToTheTableSince() {
    Rig rig = rig();
    rig.load("id/1");
    rig.load("id/2");
    rig.execute("create index by_id on raw.t (id)");
    assertThat(rig.undo("t", rig.lastAttempt()).error()).isEmpty();
    assertThat(rig.rows()).containsExactly("1");
    assertThat(rig.query("select index_name from duckdb_indexes()")).containsExactly("by_id");
  }

  @Test
  void aStageThatIsHashedEarlyCanBeUndoneUntilSomeoneChangesItsRows() {
    int width = 1_000;
    Rig rig = rig();
    rig.execute(
        IntStream.range(2, width)
            .mapToObj(i -> ", c" + i + " boolean")
            .collect(
                joining("", "create schema raw; create table raw.t (id bigint, c1 varchar", ")")));
    rig.load(
        LongStream.rangeClosed(1, EarlyFingerprint.FEWEST_CELLS / width)
            .mapToObj(id -> "/" + id + ",é")
            .collect(joining("", "id,c1", "")));
    String attempt = rig.lastAttempt();
    rig.execute("update raw.t set c1 = 'e' where id = 7");
    assertThat(rig.undo("t", attempt).error()).isPresent();
    rig.execute("update raw.t set c1 = 'é' where id = 7");
    assertThat(rig.undo("t", attempt).error()).isEmpty();
    assertThat(rig.query("select count(*) from raw.t")).containsExactly("0");
  }

  @Test
  void anEarlyFingerprintCountsOnlyForTheRowsThatItSaw() {
    LocalEngine.withoutSpilling(
        new Cancellation(),
        session -> {
          session.execute("create table s as from range(3) numbers (id)");
          List<Column> columns = List.of(new Column("id", ColumnType.BIGINT));
          try (EarlyFingerprint early = new EarlyFingerprint(session, "s", columns);
              EarlyFingerprint failed = new EarlyFingerprint(session, "missing", columns)) {
            assertThat(early.sumOfHashes(3).map(String::valueOf))
                .contains(
                    session.list("select sum(hash(id)) from s", row -> row.getString(1)).get(0));
            assertThat(early.sumOfHashes(2)).isEmpty();
            assertThat(failed.sumOfHashes(3)).isEmpty();
          }
        });
  }

  @Test
  void packedTextsComeBackAsTheyAre() {
    List<String> cells =
        List.of(
            "''",
            "cast(null as varchar)",
            "'null'",
            "'007'",
            "'[1, \"a\"]'",
            "'\\u0041 \\'",
            "'é😀\u2028'",
            "'a' || chr(0) || chr(10) || chr(31) || chr(127)",
            "cast(cast('{\"a\": 1.10}' as json) as varchar)");
    LocalEngine.withoutSpilling(
        new Cancellation(),
        session -> {
          DuckDbWorkbench bench =
              new DuckDbWorkbench(
                  session, new DuckDbCatalog(session, LocalEngine.DIALECT, new UserObjects()));
          assertThat(bench.texts(cells, "from range(2)"))
              .hasSize(2)
              .isEqualTo(session.texts("select " + String.join(", ", cells) + " from range(2)"));
        });
  }

  @Test
  void aPurgeOfAppendedRowsLeavesTheRunBeforeThemUndoable() {
    Rig rig = rig();
    rig.numberRuns();
    rig.settings("write_strategy = 'append'");
    rig.load("a", "id/1/2");
    String first = rig.lastAttempt();
    rig.load("b", "id/3/4");
    String second = rig.lastAttempt();
    assertThat(rig.purge("t", "id = 3").error()).isEmpty();
    assertThat(rig.undo("t", second).error()).isEmpty();
    assertThat(rig.rows()).containsExactly("1", "2");
    assertThat(rig.undo("t", first).error()).isEmpty();
  }
}
