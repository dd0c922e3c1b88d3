package dev.loadlock.postgres.source;

import static java.util.stream.Collectors.joining;

import dev.loadlock.sql.Quote;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The values at the edges of one type.
 *
 * @param values as PostgreSQL reads them, with | between them
 * @param inDuckDb the type that they get there
 * @param printed how DuckDB prints them
 */
record EdgeValues(String type, String values, String inDuckDb, String printed) {
  static final String USER_TYPES =
      "create type mood as enum ('sad', 'o,k', 'NULL'); create domain price as numeric(6,2); create domain cost as price; create domain scores as int[]; create type pair as (a int, b text); create extension hstore; create extension citext;";

  static final List<EdgeValues> ALL =
      List.of(
          same("boolean", "true|false", "BOOLEAN"),
          same("smallint", "-32768|32767", "SMALLINT"),
          same("integer", "-2147483648|2147483647", "INTEGER"),
          same("bigint", "-9223372036854775808|9223372036854775807", "BIGINT"),
          same("oid", "4294967295", "BIGINT"),
          new EdgeValues(
              "real", "0.1|3.4028235e38|NaN|-Infinity", "FLOAT", "0.1|3.4028235e+38|nan|-inf"),
          new EdgeValues(
              "float8",
              "0.30000000000000004|5e-324|-0|Infinity",
              "DOUBLE",
              "0.30000000000000004|5e-324|-0.0|inf"),
          same("numeric(4,2)", "-99.99|0.00|0.01", "DECIMAL(4,2)"),
          same("numeric(18,0)", "999999999999999999|100000000|0", "DECIMAL(18,0)"),
          same(
              "numeric(38,19)",
              "-9999999999999999999.9999999999999999999|0.0000000000000000001",
              "DECIMAL(38,19)"),
          new EdgeValues(
              "numeric(18,18)",
              "-0.999999999999999999|0.000000000000000001",
              "DECIMAL(18,18)",
              "-.999999999999999999|.000000000000000001"),
          same("numeric(18,17)", "-9.99999999999999999|0.00001000000000000", "DECIMAL(18,17)"),
          same("numeric(3,-2)", "12300", "DECIMAL(5,0)"),
          same("numeric", "0.98765432109876543210987", "DECIMAL(38,23)"),
          new EdgeValues("numeric", "1.5|-20.25", "DECIMAL(18,2)", "1.50|-20.25"),
          same("numeric(60,2)", "12.50", "DECIMAL(18,2)"),
          same("numeric", "123456789012345678901234567890.123456789|1.50", "VARCHAR"),
          same("numeric", "Infinity|-Infinity|1", "VARCHAR"),
          same("numeric(6,2)", "NaN|1.50", "VARCHAR"),
          same("money", "-92233720368547758.08|92233720368547758.07", "DECIMAL(19,2)"),
          same(
              "text",
              "|NULL|\\N|a\tb\nc\r\\.|😀 é \"q\" 'a'|a text of more than twelve bytes",
              "VARCHAR"),
          new EdgeValues("char(4)", "a|", "VARCHAR", "a   |    "),
          same("varchar(3)", "a |é", "VARCHAR"),
          same("name", "n", "VARCHAR"),
          same("\"char\"", "c", "VARCHAR"),
          new EdgeValues("bytea", "\\x00ff5c|\\x", "BLOB", "\\x00\\xFF\\x5C|"),
          same(
              "uuid",
              "ffffffff-0000-4000-8000-00000000000a|00000000-0000-0000-0000-000000000000",
              "UUID"),
          new EdgeValues(
              "date",
              "infinity|-infinity|12024-02-29|0044-03-15 BC|5874897-12-31",
              "DATE",
              "infinity|-infinity|12024-02-29|0044-03-15 (BC)|5874897-12-31"),
          new EdgeValues(
              "timestamp",
              "infinity|-infinity|12024-01-01 00:00:00.000001|4713-01-01 10:00 BC",
              "TIMESTAMP",
              "infinity|-infinity|12024-01-01 00:00:00.000001|4713-01-01 (BC) 10:00:00"),
          new EdgeValues(
              "timestamptz",
              "infinity|-infinity|12024-01-01 02:00+02|0044-03-15 10:00Z BC|1500-01-01 00:00Z",
              "TIMESTAMP WITH TIME ZONE",
              "infinity|-infinity|12024-01-01 00:00:00+00|0044-03-15 (BC) 10:00:00+00|1500-01-01 00:00:00+00"),
          same("time", "24:00:00|00:00:00.000001", "TIME"),
          same("timetz", "24:00:00-15:59|10:00:00.5+05:30", "TIME WITH TIME ZONE"),
          new EdgeValues(
              "interval",
              "1 year 2 mons -3 days 49:05:06.000007|-00:00:00.000001|0|178000000 years|2562047788 hours",
              "INTERVAL",
              "1 year 2 months -3 days 49:05:06.000007|-00:00:00.000001|00:00:00|178000000 years|2562047788:00:00"),
          same("json", "{\"b\":1.10,  \"b\":1e400}|null|\"\\u0000\"", "JSON"),
          same("jsonb", "{\"k\": 9007199254740995}|0.12345678901234567890123", "JSON"),
          same("xml", "<a b=\"1\">x</a>", "VARCHAR"),
          same("bit(3)", "001", "VARCHAR"),
          same("varbit", "0010|", "VARCHAR"),
          same("inet", "192.0.2.1|192.0.2.1/24|2001:db8::1", "VARCHAR"),
          same("cidr", "192.0.2.0/24", "VARCHAR"),
          same("macaddr", "08:00:2b:01:02:03", "VARCHAR"),
          same("point", "(0.30000000000000004,2)", "VARCHAR"),
          same("polygon", "((0,0),(1,1),(1,0))", "VARCHAR"),
          same("int4range", "[1,5)|empty|(,)", "VARCHAR"),
          same("tstzrange", "[\"2024-01-01 00:00:00+00\",infinity)", "VARCHAR"),
          same("nummultirange", "{[1.10,2),[3,4]}", "VARCHAR"),
          same("tsvector", "'a':1 'b'", "VARCHAR"),
          same("pg_lsn", "16/B374D848", "VARCHAR"),
          same("regclass", "pg_class", "VARCHAR"),
          same("int2vector", "1 2", "VARCHAR"),
          same("mood", "o,k|NULL", "VARCHAR"),
          same("cost", "1.50", "DECIMAL(6,2)"),
          same("pair", "(1,\"a b\")|(,)", "VARCHAR"),
          same("hstore", "\"a\"=>NULL", "VARCHAR"),
          same("citext", "MiXed", "VARCHAR"),
          new EdgeValues("int[]", "{1,NULL,3}|{}", "INTEGER[]", "[1, NULL, 3]|[]"),
          new EdgeValues("scores", "{1}", "INTEGER[]", "[1]"),
          new EdgeValues("boolean[]", "{t,f}", "BOOLEAN[]", "[true, false]"),
          new EdgeValues("real[]", "{0.1,NaN,-Infinity}", "FLOAT[]", "[0.1, nan, -inf]"),
          new EdgeValues(
              "float8[]",
              "{0.30000000000000004,5e-324}",
              "DOUBLE[]",
              "[0.30000000000000004, 5e-324]"),
          new EdgeValues(
              "numeric[]",
              "{1.5,NULL}|{0.98765432109876543210987}",
              "DECIMAL(38,23)[]",
              "[1.50000000000000000000000, NULL]|[0.98765432109876543210987]"),
          new EdgeValues("cost[]", "{1.5}", "DECIMAL(6,2)[]", "[1.50]"),
          new EdgeValues("money[]", "{1.5}", "DECIMAL(19,2)[]", "[1.50]"),
          new EdgeValues(
              "text[]",
              "{\"\",NULL,\"NULL\",\"a,b\",é}",
              "VARCHAR[]",
              "['', NULL, 'NULL', 'a,b', é]"),
          new EdgeValues("char(2)[]", "{a,NULL}|{}", "VARCHAR[]", "['a ', NULL]|[]"),
          new EdgeValues(
              "mood[]", "{\"o,k\",sad,\"NULL\",NULL}", "VARCHAR[]", "['o,k', sad, 'NULL', NULL]"),
          new EdgeValues(
              "box[]", "{(1,1),(0,0);(2,2),(0,0)}", "VARCHAR[]", "['(1,1),(0,0)', '(2,2),(0,0)']"),
          new EdgeValues("bytea[]", "{\"\\\\x00ff\"}", "BLOB[]", "['\\\\x00\\\\xFF']"),
          new EdgeValues(
              "uuid[]",
              "{ffffffff-0000-4000-8000-00000000000a}",
              "UUID[]",
              "[ffffffff-0000-4000-8000-00000000000a]"),
          new EdgeValues(
              "jsonb[]", "{9007199254740995,\"[1]\"}", "JSON[]", "[9007199254740995, [1]]"),
          new EdgeValues(
              "date[]", "{infinity,\"0044-03-15 BC\"}", "DATE[]", "[infinity, '0044-03-15 (BC)']"),
          new EdgeValues(
              "timestamptz[]",
              "{-infinity,\"0044-03-15 10:00Z BC\",\"12024-01-01 00:00Z\"}",
              "TIMESTAMP WITH TIME ZONE[]",
              "[-infinity, '0044-03-15 (BC) 10:00:00+00', '12024-01-01 00:00:00+00']"),
          new EdgeValues(
              "interval[]", "{\"-1 mons +2 days\",NULL}", "INTERVAL[]", "[-1 month 2 days, NULL]"),
          same("int[]", "{{1,2},{3,4}}|{5}", "VARCHAR"),
          same("int[]", "[0:1]={1,2}", "VARCHAR"),
          same("numeric(4,1)[]", "{NaN,1.0}", "VARCHAR"));

  private static EdgeValues same(String type, String values, String inDuckDb) {
    return new EdgeValues(type, values, inDuckDb, values);
  }

  static final int ROWS = 7;

  /**
   * The table {@code t}, with a column {@code c<index>} for each type. Its last row is all NULL.
   */
  static String table() {
    String columns =
        IntStream.range(0, ALL.size())
            .mapToObj(i -> "c" + i + " " + ALL.get(i).type())
            .collect(joining(", "));
    String rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    ALL.stream()
                        .map(edge -> cell(edge.values(), row).map(Quote::literal).orElse("null"))
                        .collect(joining(", ", "(" + row + ", ", ")")))
            .collect(joining(", "));
    return USER_TYPES + "create table t (id int, " + columns + "); insert into t values " + rows;
  }

  static Optional<String> cell(String cells, int row) {
    return Arrays.stream(cells.split("\\|", -1)).skip(row).findFirst();
  }
}
