package dev.loadlock.postgres.writer;

import static dev.loadlock.testkit.Outcomes.ended;
import static dev.loadlock.testkit.Outcomes.failed;
import static dev.loadlock.testkit.Outcomes.published;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.pipeline.RunOutcome;
import dev.loadlock.sql.Quote;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredValuesTest extends InDatabase {
  @Test
  void edgeValuesOfEveryPortableTypeArriveUnchanged() {
    // The engine's type, the stored type, and values that both spell alike.
    List<List<String>> columns =
        List.of(
            List.of("boolean", "boolean", "true", "false"),
            List.of("smallint", "smallint", "-32768", "32767"),
            List.of("integer", "integer", "-2147483648", "2147483647"),
            List.of("bigint", "bigint", "-9223372036854775808", "9223372036854775807"),
            List.of("real", "real", "0.1", "NaN", "-Infinity", "1e-45"),
            List.of("double", "double precision", "0.30000000000000004", "Infinity", "5e-324"),
            List.of("decimal(4,1)", "numeric(4,1)", "-999.9", "0.0", "0.1"),
            List.of("decimal(18,0)", "numeric(18,0)", "999999999999999999", "10000", "0"),
            List.of(
                "decimal(18,7)",
                "numeric(18,7)",
                "-99999999999.9999999",
                "0.0000001",
                "10000.0000000"),
            List.of("decimal(38,0)", "numeric(38,0)", "9".repeat(38), "-100000000", "0"),
            List.of(
                "decimal(38,37)",
                "numeric(38,37)",
                "-9." + "9".repeat(37),
                "0." + "0".repeat(36) + "1"),
            List.of("varchar", "text", "", "NULL", "\\N", "é\t😀\r\n\"", "x".repeat(300_000)),
            List.of("date", "date", "0001-01-01", "12024-02-29", "infinity", "-infinity"),
            List.of("time", "time without time zone", "00:00:00", "23:59:59.999999", "24:00:00"),
            List.of(
                "timestamp",
                "timestamp without time zone",
                "1969-12-31 23:59:59.999999",
                "infinity",
                "-infinity"),
            List.of(
                "timestamptz",
                "timestamp with time zone",
                "2024-10-26 23:30:00.0007+00",
                "12024-01-01 00:00:00+00",
                "-infinity"),
            List.of("uuid", "uuid", "ffffffff-0000-4000-8000-000000000001"),
            List.of("json", "json", "{\"k\": 9007199254740995,  \"k\": 1.10}", "null"));
    List<String> cells = new ArrayList<>();
    for (List<String> column : columns) {
      String values = column.stream().skip(2).map(Quote::literal).collect(joining(", "));
      cells.add("cast([%s][i] as %s) as c%d".formatted(values, column.get(0), cells.size()));
    }
    published(
        6,
        loadQuery(
            "select "
                + String.join(", ", cells)
                + ", '\\x00\\xFF'::blob bytes, i from range(1, 7) r(i)"));
    assertThat(declaredTypes())
        .startsWith(columns.stream().map(column -> column.get(1)).toArray(String[]::new));
    for (int i = 0; i < columns.size(); i++) {
      assertThat(
              rig.query("select c%d from raw.t where c%d is not null order by i".formatted(i, i)))
          .isEqualTo(columns.get(i).stream().skip(2).toList());
    }
    assertThat(sql("select distinct bytes from raw.t")).containsExactly("\\x00ff");
  }

  @Test
  void theTextsOfOneRowStayApartWhetherShortOrLong() {
    published(
        4,
        loadQuery(
            "from (values (1, 'é😀', -0.5::decimal(30, 2), ''::blob, null, 'x'), (2, '', null, 'ab'::blob, '€', ''), (3, null, 12345678901234567890.25, null, null, null), (4, repeat('é', 2000), 1, 'c'::blob, null, 'z')) sent (id, a, n, b, c, d)"));

    assertThat(sql("select t::text from raw.t t order by id"))
        .containsExactly(
            "(1,é😀,-0.50,\"\\\\x\",,x)",
            "(2,\"\",,\"\\\\x6162\",€,\"\")",
            "(3,,12345678901234567890.25,,,)",
            "(4," + "é".repeat(2000) + ",1.00,\"\\\\x63\",,z)");
  }

  @Test
  void listsBecomeArraysAndOtherNestedValuesJson() {
    String query =
        """
        select [1, null] numbers, ['a"b\\', 'NULL', null, '', '{x,y}'] words, []::date[] nothing, null::double[] absent,
          {'a': 9007199254740995, 'b': [7000000000000001.25]} struct, [[1], [2, 3]] ragged, map {'k': 1} pairs,
          interval '14 months 3 days -5 seconds' span, 170141183460469231731687303715884105727::hugeint huge
        """;
    published(1, loadQuery(query));
    published(1, loadQuery(query));
    assertThat(declaredTypes())
        .containsExactly(
            "integer[]",
            "text[]",
            "date[]",
            "double precision[]",
            "json",
            "json",
            "json",
            "interval",
            "numeric");
    assertThat(
            sql(
                "select numbers, to_json(words), nothing, absent is null, struct, ragged, pairs, span, huge from raw.t"))
        .containsExactly(
            "{1,NULL},[\"a\\\"b\\\\\",\"NULL\",null,\"\",\"{x,y}\"],{},t,{\"a\":9007199254740995,\"b\":[7000000000000001.25]},[[1],[2,3]],{\"k\":1},1 year 2 mons 3 days -00:00:05,170141183460469231731687303715884105727");
  }

  @Test
  void nanosecondsAreKeptAsTextAndNeverRounded() {
    String micros = "timestamp_ns '2026-03-05 10:00:00.123456'";
    String nanos = "timestamp_ns '2026-03-05 10:00:00.123456789'";
    RunOutcome first = loadQuery("select " + micros + " coarse, " + nanos + " fine");
    assertThat(first.warnings()).singleElement().asString().contains("fine", "text");
    assertThat(declaredTypes()).containsExactly("timestamp without time zone", "text");
    failed(loadQuery("select " + nanos + " coarse, " + nanos + " fine"))
        .contains("coarse", "\"text\"");
    assertThat(rig.rows())
        .containsExactly("2026-03-05 10:00:00.123456,2026-03-05 10:00:00.123456789");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          varchar(3)     | 'abc'                           | abc                 | 'abc '
          char(3)        | 'ab'                            | `ab `               | 'abcd'
          numeric        | 0.30000000000000004::double     | 0.30000000000000004 | '007'
          numeric(50,10) | 1.5                             | 1.5000000000        | 0.00000000001
          timestamp(0)   | timestamp '2026-03-05 10:00:01' | 2026-03-05 10:00:01 | timestamp '2026-03-05 10:00:01.5'
          time(0)        | time '10:00:01'                 | 10:00:01            | time '10:00:01.5'
          interval day   | '3 days'                        | 3 days              | '3 days 04:00'
          jsonb          | '{"a:":"\\":"}'                 | {"a:": "\\":"}      | '{"a":1,"a":2}'
          mood           | 'ok'                            | ok                  | 'odd'
          mood[]         | ['ok', 'bad']                   | {ok,bad}            | ['odd']
          integer[]      | '[1, null]'::json               | {1,NULL}            | [2.6]
          date[]         | '{2026-03-05}'                  | {2026-03-05}        | [timestamp '2026-03-05 10:00:00']
          varchar(2)[]   | ['ab']                          | {ab}                | ['abc']
          price[]        | [1.5]                           | {1.5}               | [1.55]
          code           | 'ab'                            | ab                  | 'abc'
          bit(2)         | '10'                            | 10                  | '101'
          daterange      | '[2024-03-04, 2024-05-06)'      | [2024-03-04,2024-05-06) | '[03/04/2024 10:00,05/06/2024)'
          date[]         | '{2026-03-05}'                  | {2026-03-05}        | '{today}'
          point          | '(1,2)'                         | (1,2)               | 'here'
          """)
  void aUsersOwnTypeTakesWhatFitsAndRefusesWhatItWouldAlter(
      String type, String fits, String stored, String misfit) {
    database.execute(
        "create type mood as enum ('ok', 'bad'); create domain price as numeric(5,1); create domain code as varchar(2) not null");
    createTable("v " + type);
    List<String> declared = declaredTypes();
    String byValue = "write_strategy = 'merge'\nunique_key = ['v']";
    published(1, loadQuery("select " + fits + " v", byValue));
    published(1, loadQuery("select " + fits + " v", byValue));
    failed(loadQuery("select " + misfit + " v")).contains("does not fit the column v");
    assertThat(rig.rows()).containsExactly(stored);
    assertThat(declaredTypes()).isEqualTo(declared);
  }

  @Test
  void aColumnNeverLosesItsDomainByWidening() {
    database.execute("create domain price as numeric(5,1) check (value > 0)");
    createTable("v price");
    published(1, loadQuery("select 1.50 v"));
    failed(loadQuery("select 1.55 v")).contains("domain");
    failed(loadQuery("select -1.5 v")).contains("price_check");
    assertThat(rig.rows()).containsExactly("1.5");
  }

  @Test
  void aRefusedValueStaysHiddenIfValuesAreNotShown() {
    database.execute("create type mood as enum ('ok')");
    createTable("a varchar(2), b mood");
    failed(loadQuery("select '4711' a, 'ok' b", "show_values = false"))
        .contains("column a")
        .doesNotContain("4711");
    failed(loadQuery("select '' a, 'x4711y' b", "show_values = false"))
        .contains("column b")
        .doesNotContain("x4711y");
  }

  @Test
  void pinningJsonKeepsJsonb() {
    createTable("v jsonb");
    published(1, loadQuery("select '{}'::json v", "columns = { v = 'jsonb' }"));
    assertThat(declaredTypes()).containsExactly("jsonb");
  }

  @Test
  void aNulInTextIsRefusedAndFitsBinary() {
    String query = "select 'a' || chr(0) note";
    failed(loadQuery(query)).contains("note", "NUL", "binary");
    assertThat(rig.tables()).isEmpty();
    published(1, loadQuery(query, "columns = { note = 'binary' }"));
    assertThat(rig.rows()).containsExactly("\\x6100");
  }

  @Test
  void anExtractThatFailsPartWayIsNeverAShortOne() {
    failed(loadQuery("select if(i = 300000, error('cut off'), i) id from range(400000) r(i)"))
        .contains("cut off");
    assertThat(rig.tables()).isEmpty();
  }

  @Test
  void aTextCursorGoesByCodePointWhateverTheCollation() {
    createTable("id bigint, at text collate \"und-x-icu\"");
    rig.settings("write_strategy = 'delete_insert'", "cursor_column = 'at'");
    published(2, rig.load("id,at/1,B/2,a"));
    published(2, rig.load("id,at/1,B/2,a/3,b"));
    assertThat(rig.rows()).containsExactly("1,B", "2,a", "3,b");
  }

  @Test
  void anUnconstrainedNumericIsACursor() {
    createTable("id numeric");
    rig.settings(APPEND, "cursor_column = 'id'", "lookback = 1");
    published(1, rig.load("id/9"));
    published(1, rig.load("id/9/10.5"));
    assertThat(rig.rows()).containsExactly("10.50", "9");
  }

  @Test
  void tiesAndChecksWorkOnJson() {
    String rows = "select 1 id, '{}'::json doc";
    published(1, loadQuery(rows, APPEND, "cursor_column = 'id'"));
    published(
        1, loadQuery(rows + " union all select 1, '[]'::json", APPEND, "cursor_column = 'id'"));
    ended(
            RunOutcome.Kind.BLOCKED,
            loadQuery(rows + " union all " + rows, "checks = { unique = ['doc'] }"))
        .contains("({})");
  }

  @Test
  void aNullArrayIsNotTheSameKeyAsAnEmptyOne() {
    published(1, loadQuery("select null::int[] id", MERGE));
    published(2, loadQuery("select null::int[] id union all select []", MERGE));
    assertThat(rig.rows()).containsExactly("", "{}");
  }

  @Test
  void namesThatPostgresWouldConfuseStayDistinct() {
    String stem = "é".repeat(32);
    rig.settings(APPEND);
    published(1, rig.load("a", "%sa,%sb,xmin/1,2,3".formatted(stem, stem)));
    published(1, rig.load("b", "xmin,%sb,%sa/6,5,4".formatted(stem, stem)));
    assertThat(rig.rows()).containsExactly("1,2,3", "4,5,6");
    assertThat(rig.columns()).contains("xmin_2 bigint");
    rig.settings("name = '" + "t".repeat(64) + "'");
    ended(RunOutcome.Kind.REFUSED, rig.run()).contains("63 bytes");
  }

  @Test
  void aQueryStreamsPostgresOwnText() {
    assertThat(rig.query("select true, '{\"a\": 1}'::jsonb ? 'a', 1.10, null, ';' -- why;"))
        .containsExactly("true,true,1.10,,;");
    assertThat(rig.query("select generate_series(1, 2000);")).hasSize(2000).endsWith("2000");
    database.execute("create sequence s; create table kept as select 1");
    for (String write :
        List.of(
            "select nextval('s')",
            "with d as (delete from kept returning 1) table d",
            "select 1; commit; drop table kept")) {
      assertThatThrownBy(() -> rig.query(write)).hasMessageContaining("one read-only query");
    }
    assertThat(rig.query("table kept")).containsExactly("1");
  }
}
