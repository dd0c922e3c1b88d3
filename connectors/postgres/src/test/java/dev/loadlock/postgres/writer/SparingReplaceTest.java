package dev.loadlock.postgres.writer;

import static dev.loadlock.testkit.Outcomes.ended;
import static dev.loadlock.testkit.Outcomes.failed;
import static dev.loadlock.testkit.Outcomes.published;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.gate.Gate;
import dev.loadlock.pipeline.RowCounts;
import dev.loadlock.pipeline.RunOutcome;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replace of a table with a key writes only the rows that differ. */
class SparingReplaceTest extends InDatabase {
  private static final String KEYED = "id bigint primary key, v text";
  private static final String STEADY = "id,v/7,g/8,h/9,i";
  private static final String UNIQUE = "checks = { unique = ['id'] }";
  private static final String ANY_CASE =
      "create collation any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)";
  private static final String PARTITIONED =
      "create schema raw; create table raw.t (id bigint primary key, v text) partition by range (id); create table raw.low partition of raw.t for values from (0) to (5); create table raw.high partition of raw.t default";

  /** The ids of the rows that a run inserts or updates. */
  private List<String> written(Supplier<RunOutcome> run) {
    String before = sql("select txid_current()").get(0);
    assertThat(run.get().error()).isEmpty();
    return sql("select id from raw.t where xmin::text::bigint > " + before + " order by id");
  }

  private List<String> kept() {
    return sql("select relname from pg_class where relname ~ '^_loadlock_kept_'").stream()
        .flatMap(copy -> sql("table _loadlock." + copy).stream())
        .toList();
  }

  @Test
  void onlyTheDifferenceIsWrittenAndKeptButTheWholeIsCounted() {
    createTable(KEYED + " unique, loud text generated always as (upper(v)) stored");
    rig.numberRuns();
    published(7, rig.load(STEADY + "/0,z/1,a/2,b/3,c"));
    List<String> before = rig.rows();

    assertThat(written(() -> rig.load(STEADY + "/0,z/1,b/2,a/4,d"))).containsExactly("1", "2", "4");
    assertThat(rig.rows())
        .containsExactly("0,z,Z", "1,b,B", "2,a,A", "4,d,D", "7,g,G", "8,h,H", "9,i,I");
    assertThat(kept()).containsExactlyInAnyOrder("1,a", "2,b", "3,c", "1,b", "2,a", "4,d");

    assertThat(rig.undo("t", rig.lastAttempt()).rows()).isEqualTo(new RowCounts(7, 7, 0, 7));
    assertThat(rig.rows()).isEqualTo(before);
    assertThat(rig.load(STEADY + "/0,z/1,a/2,b").rows()).isEqualTo(new RowCounts(7, 6, 1, 6));
    assertThat(rig.undo("t", rig.lastAttempt()).rows()).isEqualTo(new RowCounts(6, 7, 0, 7));
  }

  @Test
  void valuesThatAreEqualButStoredDifferentlyAreWrittenAndPutBack() {
    // The column's type, a value as it is loaded, and another that it must replace.
    List<List<String>> cases =
        List.of(
            List.of("numeric", "'1.0'", "1.00"),
            List.of("amount", "'1.0'", "1.00"),
            List.of("double precision", "0::double", "'-0'"),
            List.of("real", "0::real", "'-0'"),
            List.of("text collate any_case", "'a'", "'A'"),
            List.of("varchar(3) collate any_case", "'a'", "'A'"),
            List.of("bpchar", "'a'", "'a '"),
            List.of("json", "'{\"a\":1}'", "'{\"a\": 1}'"),
            List.of("jsonb", "'[1.0]'", "'[1.00]'"),
            List.of("interval", "'1 day'", "'24 hours'"),
            List.of("numeric[]", "'{1.0}'", "'{1.00}'"),
            List.of("int[]", "'{1}'", "'[0:0]={1}'"),
            List.of("box", "'(1,2),(0,0)'", "'(2,1),(0,0)'"),
            List.of("text", "''", "null"),
            List.of("text", "null::text", "''"),
            List.of("mood", "'ok'", "null"),
            List.of("pair", "null::text", "row(null, null)"));
    database.execute(
        ANY_CASE
            + "; create domain amount numeric; create type mood as enum ('ok'); create type pair as (a int, b int)");
    StringBuilder columns = new StringBuilder("id bigint primary key");
    StringBuilder query = new StringBuilder("select range as id");
    StringBuilder changes = new StringBuilder();
    for (int i = 0; i < cases.size(); i++) {
      columns.append(", c%d %s".formatted(i, cases.get(i).get(0)));
      query.append(", %s as c%d".formatted(cases.get(i).get(1), i));
      changes.append(
          "update raw.t set c%d = %s where id = %1$d;".formatted(i, cases.get(i).get(2)));
    }
    createTable(columns.toString());
    Supplier<RunOutcome> load = () -> loadQuery(query + " from range(40)");
    published(40, load.get());
    String all = "select t::text from raw.t t order by id";
    List<String> loaded = sql(all);
    database.execute(changes.toString());
    List<String> changed = sql(all);

    assertThat(written(load)).hasSize(cases.size());
    assertThat(sql(all)).isEqualTo(loaded);
    published(40, undoNewest());
    assertThat(sql(all)).isEqualTo(changed);
  }

  @Test
  void aColumnThatIsNotLoadedIsEmptiedAsItWouldBeInANewRow() {
    createTable(KEYED + ", note text");
    published(3, rig.load(STEADY));
    database.execute("update raw.t set note = 'mine' where id = 8");
    assertThat(written(rig::run)).containsExactly("8");
    assertThat(rig.rows()).containsExactly("7,g,", "8,h,", "9,i,");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create trigger noting after insert on raw.high for each row execute function nothing()",
        "create constraint trigger noting after delete on raw.t for each row execute function nothing()",
        "create rule noting as on insert to raw.t do also notify loaded",
        "alter table raw.t add seen timestamptz default now()",
        "alter table raw.t add n int not null default 0; alter table raw.t alter n drop default, alter n add generated always as identity",
        "create domain stamp timestamptz default now(); alter table raw.t add seen stamp",
        "alter table raw.t add check (id > 0) not valid",
        "alter table raw.t add parent bigint references raw.t on delete cascade",
        "create table child (id bigint references raw.t)",
        "alter table raw.t drop constraint t_pkey"
      })
  void everyRowIsWrittenWhereThatCouldHaveAnotherResult(String change) {
    database.execute(
        PARTITIONED
            + "; insert into raw.t values (7, 'g'), (8, 'h'), (9, 'i'); create function nothing() returns trigger language plpgsql as 'begin return new; end'; "
            + change);
    assertThat(written(() -> rig.load(STEADY))).containsExactly("7", "8", "9");
  }

  private RunOutcome loadMany() {
    return loadQuery(
        "select range as id, range::text as v from range(10000) order by hash(range)",
        UNIQUE,
        "drift = false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "update raw.t set v = 'x' where id = 5; delete from raw.t where id = 6|2",
        "insert into raw.t values (null, 'a'), (null, 'a'), (-1, 'b'), (-1, 'b')|0",
        "insert into raw.t values (5, '5')|10000",
        "insert into raw.t values (5, 'x'); delete from raw.t where id = 6|10000",
        "update raw.t set v = 'x' where id > 4000|10000"
      })
  void withoutAPrimaryKeyAUniqueIntegerServesUnlessTheTableRepeatsIt(String edit, int rewritten) {
    String all = "select id, v from raw.t order by id, v";
    published(10_000, loadMany());
    List<String> loaded = sql(all);
    database.execute(edit);
    List<String> edited = sql(all);

    assertThat(written(() -> loadMany())).hasSize(rewritten);
    assertThat(sql(all)).isEqualTo(loaded);
    published(edited.size(), undoNewest());
    assertThat(sql(all)).isEqualTo(edited);
  }

  @Test
  void undoKnowsWhatARuleMadeOfTheRows() {
    createTable("id bigint, v text");
    published(3, rig.load(STEADY));
    database.execute(
        "create rule loud as on insert to raw.t do also update raw.t set v = upper(v)");
    published(3, rig.load(STEADY));
    assertThat(rig.rows()).containsExactly("7,G", "8,H", "9,I");
    published(3, undoNewest());
  }

  @Test
  void soIsItWhenMostRowsDifferOrAColumnIsNew() {
    createTable(KEYED);
    published(3, rig.load(STEADY));
    assertThat(written(rig::run)).isEmpty();
    assertThat(written(() -> rig.load("id,v/7,g/8,x/9,y"))).hasSize(3);
    assertThat(written(() -> rig.load("id,v,w/7,g,/8,x,/9,y,new"))).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"/a,1/a,1|duplicate key", "/a,1/A,1|duplicate key", "/a,1/,2|null value"})
  void aStageThatBreaksTheKeyFailsAlsoIfItsSizeIsRight(String rows, String message) {
    database.execute(ANY_CASE);
    createTable("id text collate any_case primary key, v bigint");
    published(4, rig.load("id,v/x,0/y,0/a,1/b,2"));
    failed(rig.load("id,v/x,0/y,0" + rows)).contains(message);
    assertThat(rig.rows()).containsExactly("a,1", "b,2", "x,0", "y,0");
  }

  @Test
  void aRepeatedKeyThatIsOnlyWarnedOfFailsToo() {
    createTable(KEYED);
    rig.settings("checks = { unique = ['id'], warn = ['unique'] }");
    published(3, rig.load(STEADY));
    failed(rig.load("id,v/7,g/8,h/8,h")).contains("duplicate key");
  }

  @Test
  void aDeferrableForeignKeyMindsOnlyTheKeysThatDoNotComeBack() {
    createTable("id bigint generated always as identity primary key, v text");
    published(4, rig.load(STEADY + "/1,a"));
    database.execute(
        "create table child (id bigint references raw.t deferrable); insert into child values (1)");
    assertThat(written(() -> rig.load(STEADY + "/1,b/20,t"))).containsExactly("1", "20");
    assertThat(sql("select nextval('raw.t_id_seq')")).containsExactly("21");
    failed(rig.load(STEADY + "/20,t")).contains("child");
  }

  @Test
  void undoNoticesAChangeToARowThatTheRunSpared() {
    database.execute(ANY_CASE);
    createTable(KEYED + " collate any_case");
    published(3, rig.load(STEADY));
    rig.numberRuns();
    published(4, rig.load(STEADY + "/1,a"));
    String run = rig.lastAttempt();
    database.execute("update raw.t set v = 'H' where id = 8");
    ended(RunOutcome.Kind.REFUSED, rig.undo("t", run)).contains("changed since");

    database.execute(
        "update raw.t set v = 'h' where id = 8; alter table raw.t add parent bigint references raw.t on delete cascade");
    ended(RunOutcome.Kind.REFUSED, rig.undo("t", run)).contains("cascading");
  }

  @Test
  void heldRowsAreSparedTooAndMustStillFitTheirColumns() {
    createTable(KEYED + ", w varchar(9)");
    rig.numberRuns();
    rig.settings("guards = { delete_ratio = '10%' }");
    published(5, rig.load("id,v,w/1,a,x/2,b,x/3,c,x/4,d,x/5,e,x"));
    ended(RunOutcome.Kind.BLOCKED, rig.load("id,v,w/1,a,x/2,b,x/3,new,x/4,d,x"));
    assertThat(written(() -> rig.approve("t", rig.lastAttempt()))).containsExactly("3");

    ended(RunOutcome.Kind.BLOCKED, rig.load("id,v,w/1,a,xy/2,b,x"));
    String held = rig.lastAttempt();
    database.execute("alter table raw.t alter w type varchar(1)");
    failed(rig.approve("t", held)).contains("too long");
  }

  @Test
  void whatAnotherWriterCommitsWhileTheRunWaitsIsReplacedToo() throws Exception {
    createTable(KEYED);
    rig.settings(UNIQUE);
    published(3, rig.load(STEADY));
    try (Connection writer = database.connect();
        Statement statement = writer.createStatement()) {
      statement.execute(
          "begin; update raw.t set v = 'mine' where id = 8; insert into raw.t values (1, 'a')");
      CompletableFuture<RunOutcome> run = CompletableFuture.supplyAsync(rig::run);
      await("select 1 from pg_locks where not granted and relation = 'raw.t'::regclass");
      statement.execute("commit");
      published(3, run.get());
    }
    assertThat(rig.rows()).containsExactly("7,g", "8,h", "9,i");
  }

  /** The model keeps every version of the table whole. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void seededRunsPurgesAndUndosAgreeWithAModel(boolean partitioned) {
    record Version(String replacedBy, Map<Integer, String> rows) {}
    database.execute(
        partitioned ? PARTITIONED : "create schema raw; create table raw.t (" + KEYED + ")");
    rig.settings("undo = { runs = 99 }", partitioned ? "" : UNIQUE);
    rig.numberRuns();
    Random random = new Random(partitioned ? 1 : 2);
    Deque<Version> earlier = new ArrayDeque<>();
    Map<Integer, String> table = new TreeMap<>();
    for (int id = 0; id < 10; id++) {
      table.put(id, "first");
    }
    published(10, rig.load(file(table)));
    int steps = 14;
    for (int step = 0; step < steps || !earlier.isEmpty(); step++) {
      if (!earlier.isEmpty() && (step >= steps || random.nextInt(6) == 0)) {
        Version version = earlier.pop();
        table = version.rows();
        published(table.size(), rig.undo("t", version.replacedBy()));
      } else if (step % 5 == 4) {
        String erased = "v" + random.nextInt(3);
        assertThat(rig.purge("t", "v = '" + erased + "'").warnings()).isEmpty();
        table.values().removeIf(erased::equals);
        earlier.forEach(version -> version.rows().values().removeIf(erased::equals));
        assertThat(kept()).noneMatch(row -> row.endsWith(erased));
      } else {
        Map<Integer, String> next = new TreeMap<>(table);
        next.remove(random.nextInt(20));
        for (int changes = random.nextInt(5) == 0 ? 30 : random.nextInt(4);
            changes > 0;
            changes--) {
          next.put(random.nextInt(10), random.nextInt(4) == 0 ? "" : "v" + random.nextInt(3));
        }
        rig.source().put("t", file(next));
        published(next.size(), rig.run(Gate.Mode.SKIP_GUARDS));
        earlier.push(new Version(rig.lastAttempt(), table));
        table = next;
      }
      assertThat("id,v/" + String.join("/", rig.rows())).as("step %d", step).isEqualTo(file(table));
    }
  }

  private static String file(Map<Integer, String> rows) {
    return rows.entrySet().stream()
        .map(row -> "/" + row.getKey() + "," + row.getValue())
        .collect(joining("", "id,v", ""));
  }
}
