package dev.loadlock.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.duckdb.DuckDbTargetKind;
import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.testkit.SourceRig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteSourceTest {
  private static final String FILE = "a b?mode=rwc#%41.sqlite";

  @TempDir Path folder;

  private SourceRig rig() {
    return new SourceRig(
        folder,
        new SqliteKind(),
        new DuckDbTargetKind(),
        "kind = 'sqlite'\ndatabase = '" + FILE + "'",
        "");
  }

  private SourceRig rig(String script) {
    execute(script);
    return rig();
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(FILE).toUri());
  }

  private void execute(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      integer       ; (-9223372036854775808), (9223372036854775807), (null); bigint; -9223372036854775808, 9223372036854775807, <null>
      integer       ; (1), ('X41')                        ; text          ; 1, X41
      integer       ; (1), (2.6)                          ; double        ; 1.0, 2.6
      integer       ; (9007199254740993), (0.5)           ; decimal(38,1) ; 0.5, 9007199254740993.0
      integer       ; (9007199254740993), (1e300)         ; text          ; 1.0E300, 9007199254740993
      real          ; (0.1 + 0.2), (9e999)                ; double        ; 0.30000000000000004, inf
      numeric(10,2) ; (1.98), (13), (0.99)                ; decimal(10,2) ; 0.99, 1.98, 13.00
      numeric(10,2) ; (1.985)                             ; double        ; 1.985
      decimal(38,0) ; (2e23)                              ; decimal(38,0) ; 200000000000000000000000
      boolean       ; (0), (1)                            ; boolean       ; false, true
      boolean       ; (0), (5)                            ; bigint        ; 0, 5
      text          ; (''), ('NULL'), ('\\N'), (null)     ; text          ; , <null>, NULL, \\N
      text          ; ('2024-01-01'), ('007')             ; text          ; 007, 2024-01-01
      text          ; ('a'), (cast(x'e9' as text))        ; binary        ; \\xE9, a
      blob          ; (x''), (x'00ff')                    ; binary        ; , \\x00\\xFF
      datetime      ; ('2024-01-01'), ('2024-01-01T10:00'), ('2024-01-01 10:00:01.5'); timestamp; 2024-01-01 00:00:00, 2024-01-01 10:00:00, 2024-01-01 10:00:01.5
      datetime      ; ('2024-01-01 10:00:00.123456789')   ; timestamp_ns  ; 2024-01-01 10:00:00.123456789
      datetime      ; ('2024-01-01T10:00:00+02:00')       ; timestamptz   ; 2024-01-01 08:00:00+00
      datetime      ; ('2024-01-01 10:00Z'), ('2024-01-02'); text         ; 2024-01-01 10:00Z, 2024-01-02
      datetime      ; (1700000000)                        ; bigint        ; 1700000000
      date          ; ('2024-02-30')                      ; text          ; 2024-02-30
      date          ; ('0001-01-01'), ('9999-12-31')      ; date          ; 0001-01-01, 9999-12-31
      date          ; ('2024-01-01'), ('2024-02-30'), ('2024-03-01'); text; 2024-01-01, 2024-02-30, 2024-03-01
      date          ; ('2024-01-01'), ('2024-01-02 10:00:00'), ('2024-01-03'); timestamp; 2024-01-01 00:00:00, 2024-01-02 10:00:00, 2024-01-03 00:00:00
      date          ; ('0000-01-01'), ('2024-01-01')      ; text          ; 0000-01-01, 2024-01-01
      datetime      ; ('0001-01-01 00:00:00'), ('2024-02-29 23:59:59'), (null); timestamp; 0001-01-01 00:00:00, 2024-02-29 23:59:59, <null>
      datetime      ; ('2024-01-01 00:00:00'), ('2024-01-01 24:00:00'), ('2024-01-03 00:00:00'); text; 2024-01-01 00:00:00, 2024-01-01 24:00:00, 2024-01-03 00:00:00
      numeric(4,2)  ; (-99.99), (0.29), (99.99), (null)   ; decimal(4,2)  ; -99.99, 0.29, 99.99, <null>
      numeric(4,2)  ; (0), (0.1 + 0.2), (1)               ; double        ; 0.0, 0.30000000000000004, 1.0
      numeric(4,2)  ; (1), (1.5), (100)                   ; double        ; 1.0, 1.5, 100.0
      numeric(18,2) ; (-9999999999999999), (1234567890123456.5); decimal(18,2); -9999999999999999.00, 1234567890123456.50
      boolean       ; (0), (0.5), (1)                     ; double        ; 0.0, 0.5, 1.0
      text          ; ('a'), (cast(x'6100e9' as text))    ; binary        ; a, a\\x00\\xE9
      text          ; ('a'), (cast(x'6180' as text))      ; binary        ; a, a\\x80
      text          ; ('a'), ('é')                        ; text          ; a, é
      time          ; ('23:59:59.25')                     ; time          ; 23:59:59.25
      ""            ; (1), (2)                            ; bigint        ; 1, 2
      """)
  void theTypeHoldsEveryStoredValue(String declared, String values, String type, String loaded) {
    SourceRig rig = rig("create table t(v " + declared + "); insert into t values " + values);
    rig.load();
    assertThat(rig.columns()).containsExactly("v " + type);
    assertThat(String.join(", ", rig.rows("v"))).isEqualTo(loaded);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16le"})
  void textKeepsEveryCharacter(String encoding) {
    SourceRig rig =
        rig(
            "pragma encoding = '"
                + encoding
                + "'; create table t(v text); insert into t values (char(97, 0, 65533, 128512))");
    assertThat(rig.load()).isEmpty();
    assertThat(rig.rows("hex(v)")).containsExactly("6100EFBFBDF09F9880");
  }

  @Test
  void aLaterValueWidensTheColumnOrIsRefused() {
    SourceRig rig = rig("create table t(v integer); insert into t values (1)");
    rig.load();
    execute("insert into t values (2.5)");
    rig.load();
    execute("insert into t values ('X41')");
    rig.fails().contains("column v", "columns = { v = \"text\" }");
    assertThat(rig.with("columns = { v = 'text' }").load())
        .singleElement()
        .asString()
        .contains("both numbers and text");
    assertThat(rig.rows("v")).containsExactly("1", "2.5", "X41");
  }

  @Test
  void aPinIsTestedAgainstTheRowsThatPassWhere() {
    SourceRig rig =
        rig("create table t(v); insert into t values (7), (70000)")
            .with("columns = { v = 'smallint' }");
    rig.fails().contains("\"70000\"");
    rig.with(rig.settings(), "show_values = false").fails().doesNotContain("70000");
    rig.where("\"v\" < 10 and ';)' <> '' -- small").load();
    assertThat(rig.rows("v, typeof(v)")).containsExactly("7|SMALLINT");
  }

  @Test
  void aCursorFindsEverySpellingOfALaterTime() {
    SourceRig rig =
        rig("create table t(id integer, at datetime); insert into t values (1, '2024-01-01'), (2, '2024-03-01T09:00:00')")
            .following("at");
    rig.settle();
    execute("insert into t values (3, '2024-03-01 09:30'), (4, '2024-03-02')");
    assertThat(rig.fetched()).isEqualTo(3);
    assertThat(rig.rows("id")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aCursorFindsALaterInstantOnAnEarlierDate() {
    SourceRig rig =
        rig("create table t(at datetime); insert into t values ('2024-03-02 01:00Z')")
            .following("at");
    rig.load();
    execute("insert into t values ('2024-03-01 23:00-05:00')");
    rig.load();
    assertThat(rig.rows("count(*)")).containsExactly("2");
  }

  @Test
  void aTextCursorIgnoresTheColumnsCollation() {
    SourceRig rig =
        rig("create table t(k text collate nocase); insert into t values ('A'), ('Z')")
            .following("k");
    rig.load();
    execute("insert into t values ('a')");
    rig.load();
    assertThat(rig.rows("k")).containsExactly("A", "Z", "a");
  }

  @Test
  void rowsWrittenAfterTheSurveyBeganAreNotRead() {
    SourceRig rig =
        rig(
            "pragma journal_mode = wal; create table t(v numeric); insert into t with recursive n(i) as (select 1 union all select i + 1 from n limit 5000) select i from n");
    AtomicBoolean written = new AtomicBoolean();
    RunOutcome outcome =
        rig.run(
            new Cancellation(),
            (activity, rows) -> {
              if (activity.equals("surveying") && !written.getAndSet(true)) {
                execute("insert into t values ('late')");
              }
            });
    assertThat(written).isTrue();
    assertThat(outcome.rows().published()).isEqualTo(5000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1; delete from t",
        "1) union all select (2",
        "\"nope\" = 1",
        "v = :x",
        "v = ?",
        "v = 'open",
        "1 /* open"
      })
  void planRefusesABadWhere(String where) {
    assertThatThrownBy(rig("create table t(v)").where(where)::plan)
        .isInstanceOf(RunFailure.class)
        .hasMessageContaining("where");
  }

  @Test
  void anExcludedColumnIsNeverEvaluated() {
    SourceRig rig =
        rig(
            "create table b(v); insert into b values ('{'); create view T as select v, json(v) broken from b");
    rig.fails().contains("malformed JSON");
    rig.with("exclude_columns = ['broken']").load();
    assertThat(rig.rows("*")).containsExactly("{");
  }

  @Test
  void discoveryLeavesOutWhatSqliteAndLoadlockKeep() {
    SourceRig rig =
        rig(
            "create table a(id integer primary key autoincrement); create view b as select 1; create table _loadlock_x(v); create virtual table f using fts5(body)");
    assertThat(rig.discovered()).containsExactly("s__a", "s__b", "s__f");
    rig.fails().contains("has no table or view main.t");
  }

  @Test
  void aMissingFileIsNotCreatedAndAnotherFileIsNotRead() throws IOException {
    rig().fails().contains("There is no SQLite file");
    assertThat(folder.resolve(FILE)).doesNotExist();
    Files.writeString(folder.resolve(FILE), "someone's notes ".repeat(100));
    rig().fails().contains("not a database");
  }

  @Test
  void aLockedFileMayPassOnRetry() throws SQLException {
    SourceRig rig = rig("create table t(v)");
    try (Connection writer = connect();
        Statement statement = writer.createStatement()) {
      statement.execute("begin exclusive");
      rig.ends(RunOutcome.Kind.RETRYABLE).contains("locked");
    }
  }

  @Test
  void oneOddColumnDoesNotChangeTheTypesOfTheOthers() {
    String fillers =
        IntStream.range(0, 130).mapToObj(i -> "f" + i + " text default 'é', ").collect(joining());
    SourceRig rig =
        rig(
            "create table t(n integer, odd integer, none date, "
                + fillers
                + "bad text, good text, day date);"
                + " insert into t(n, odd, bad, good, day) values (1, 1, 'a', '', '2024-02-29'), (2, 'x', cast(x'c3' as text), null, null)");
    rig.load();
    assertThat(rig.columns())
        .contains(
            "n bigint", "odd text", "f0 text", "f129 text", "bad binary", "good text", "day date");
    assertThat(rig.rows("n, odd, f129, hex(bad), good, day"))
        .containsExactly("1|1|é|61||2024-02-29", "2|x|é|C3|<null>|<null>");
  }

  @Test
  void halvesOfACharacterInNeighbouringColumnsAreNotText() {
    SourceRig rig =
        rig(
            "create table t(a text, b text); insert into t values (cast(x'c3' as text), cast(x'a9' as text))");
    rig.load();
    assertThat(rig.columns()).containsExactly("a binary", "b binary");
  }
}
