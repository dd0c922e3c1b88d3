package dev.loadlock.postgres.writer;

import static dev.loadlock.testkit.Outcomes.failed;
import static dev.loadlock.testkit.Outcomes.published;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A merge that is small beside its table looks its keys up once. */
class SmallMergeTest extends InDatabase {
  private static final String ROWS = "select t::text from raw.t t order by t::text collate \"C\"";
  // Any trigger makes a merge take the general route.
  private static final String TRIGGER =
      "create function nothing() returns trigger language plpgsql as 'begin return new; end'; create trigger noting after update on raw.t for each row execute function nothing()";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (id bigint primary key, v text)                       | 1    | 1     | 2
          (id bigint, v text)                                   | null | null  | 2
          (id bigint, v text)                                   | 1    | 1     | null
          (id bigint, v text, note text default 'mine')         | 1    | 1     | 2
          (id bigint, v text, loud text generated always as (upper(v)) stored) | 1 | 1 | 2
          (id bigint, v text) partition by hash (id); create table raw.a partition of raw.t for values with (modulus 2, remainder 0); create table raw.b partition of raw.t for values with (modulus 2, remainder 1) | 1 | 1 | 2
          (id numeric, v varchar(9))                            | 1.00 | '1.0' | '2.0'
          (id double precision, v text)                         | '-0' | 0::double | 2::double
          (id text, v text)                                     | 'é'  | 'é'   | ''
          (id text collate any_case, v text)                    | 'A'  | 'a'   | 'b'
          """)
  void bothRoutesLeaveTheSameRowsAndCanBeUndone(
      String table, String storedKey, String sameKey, String newKey) {
    database.execute(
        "create collation any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false); create schema raw; create table raw.t %s; insert into raw.t (id, v) select i, 'old' from generate_series(10, 30) i; insert into raw.t (id, v) values (%s, 'old')"
            .formatted(table, storedKey));
    String query =
        "from (values (%1$s, 'changed'), (%2$s, 'new'), (%3$s10%3$s, 'old'), (%3$s11%3$s, null)) sent (id, v)"
            .formatted(sameKey, newKey, sameKey.startsWith("'") ? "'" : "");
    List<String> before = sql(ROWS);

    published(4, loadQuery(query, MERGE));
    List<String> quick = sql(ROWS);
    assertThat(undoNewest().error()).isEmpty();
    assertThat(sql(ROWS)).isEqualTo(before);

    database.execute(TRIGGER);
    published(4, loadQuery(query, MERGE));
    assertThat(quick).hasSize(23).isEqualTo(sql(ROWS));
    assertThat(sql("select v from raw.t where v <> 'old' or v is null order by v nulls first"))
        .containsExactly("", "changed", "new");
  }

  @Test
  void undoNoticesAnEditOfAMergedRow() {
    createNumbers(20);
    rig.settings(MERGE);
    published(2, rig.load("id,v/1,new/21,new"));
    database.execute("update raw.t set v = 'mine' where id = 21");

    assertThat(undoNewest().error()).isPresent();
    assertThat(sql("select v from raw.t where id in (1, 21) order by id"))
        .containsExactly("new", "mine");
  }

  @Test
  void aKeyThatTheTableRepeatsFailsTheRun() {
    createNumbers(20);
    database.execute("insert into raw.t values (1, 'old')");
    rig.settings(MERGE);

    failed(rig.load("id,v/1,new/21,new")).contains("more than once");
    assertThat(sql("select distinct v from raw.t")).containsExactly("old");
  }

  @ParameterizedTest
  @CsvSource({"1", "21000"})
  void aRestoredTableIsNoticedWhereverALargeMergeChangedRows(int changedUntil) {
    createNumbers(21_000);
    database.execute("create table backup as table raw.t");
    String query =
        "select range as id, if(range <= %d, 'new', 'old') as v from range(1, 21001)"
            .formatted(changedUntil);
    String[] settings = {MERGE, "cursor_column = 'id'", "drift = false"};
    published(21_000, loadQuery(query, settings));
    assertThat(loadQuery(query, settings).error()).isEmpty();

    database.execute("truncate raw.t; insert into raw.t table backup");

    failed(loadQuery(query, settings)).contains("is not as its last run left it");
  }

  private void createNumbers(int count) {
    createTable("id bigint, v text");
    database.execute("insert into raw.t select i, 'old' from generate_series(1, " + count + ") i");
  }
}
