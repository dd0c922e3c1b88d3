package dev.loadlock.spark.source.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.spark.connect.ClusterSession;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ParquetFilesTest extends BothReaders {
  @Test
  void readsEveryTypeAsTheEmbeddedEngineDoes() {
    parquet(
        "t.parquet",
        """
        select true as flag, 1::tinyint as i8, 255::utinyint as u8, 2::smallint as i16, 65535::usmallint as u16, 3 as "a.b`c",
          4294967295::uinteger as u32, 9223372036854775807 as i64, 18446744073709551615::ubigint as u64,
          0.1::float as single, 'nan'::double as float, 1.25 as d9, 70000000000000001.25::decimal(38,2) as d38,
          'é' as text, '\\xFF'::blob as raw, '{"a": 1.10}'::json as json, date '1582-10-10' as day,
          timestamp '0001-01-01 00:00:00.000001' as at, timestamp_ms '2024-01-01 00:00:00.5' as millis,
          timestamptz '2024-10-26 23:30:00+00' as instant, timestamp_ns '1969-12-31 23:59:59.999999' as whole,
          timestamp_ns '1969-12-31 23:59:59.00000001' as fine, [1, null] as list,
          {'a b': [{'c': 'x'}], 'n': null::int} as struct, map {'k': 1.5} as map
        union all by name select null::boolean as flag""");

    Outcome outcome = agreed("t.parquet");

    assertThat(outcome.columns())
        .contains("u64 decimal(20,0)", "fine timestamp_ns", "json json", "struct nested");
    assertThat(outcome.rows().get(0))
        .contains("1969-12-31 23:59:59.999999|1969-12-31 23:59:59.00000001|[1,null]");
  }

  @Test
  void matchesFilesByNameWhateverTheyAreCalled() {
    parquet("in/k=1/a [1]{x,y}*.parquet", "select 1 as id, 7 as n");
    parquet("in/k=1/a 1?.parquet", "select 2 as id, 8 as n");
    parquet("in/k=a%2Fb/b:%20#+é.parquet", "select 3 as id, 9 as n");
    parquet("in/c.parquet", "select 0.1::double as N, 4 as id, 'x' as extra");

    Outcome outcome = agreed("in");
    assertThat(outcome.columns()).contains("N double");
    assertThat(outcome.rows()).hasSize(4);

    pins.put("N", ColumnType.BIGINT);
    assertThat(agreed("in").failure()).startsWith("in/c.parquet, row 1: <0.1>");
  }

  @Test
  void leavesToLoadlockWhatSparkWouldPassOverOrRefuse() {
    parquet("in/a.parquet", "select 1 as id");
    parquet("in/_b.parquet", "select 2 as id");
    parquet("uuid.parquet", "select uuid() as id");

    assertThat(handedBack(cluster("in"))).startsWith("Spark passes over in/_b.parquet");
    assertThat(handedBack(cluster("uuid.parquet")))
        .isEqualTo(
            "the column id of uuid.parquet has the Parquet type FIXED UUID, which Spark does not read");
  }

  @Test
  @Tag("thorough")
  void namesADamagedFile() throws IOException {
    byte[] whole =
        Files.readAllBytes(parquet("t.parquet", "select md5(range::text) as id from range(1000)"));
    write("cut.parquet", Arrays.copyOf(whole, whole.length / 2));
    Arrays.fill(whole, 4, 200, (byte) 0xff);
    write("in the middle.parquet", whole);

    showValues = false;
    assertThat(agreed("cut.parquet").failure()).startsWith("cut.parquet is cut off, damaged");
    showValues = true;
    assertThat(outcome(cluster("in the middle.parquet")).failure())
        .startsWith("in the middle.parquet is cut off, damaged");
  }

  @Test
  @Tag("thorough")
  void readsWhatSparkHasWritten() {
    try (ClusterSession session = remote.open(new Cancellation())) {
      session.call(
          true,
          spark -> {
            session
                .rowsOf(
                    "select id, timestamp_ltz '2024-10-26 23:30:00.000001Z' as at, array(id) as list, id % 2 as part from range(0, 4, 1, 1)")
                .write()
                .partitionBy("part")
                .parquet(folder.resolve("out").toString());
            return true;
          });
    }

    assertThat(agreed("out").columns())
        .containsExactly("id bigint", "at timestamp", "list nested", "part text");
  }

  @Test
  @Tag("thorough")
  void convertsAndRefusesAsTheEmbeddedEngineDoes() {
    parquet(
        "in/a.parquet",
        "select 9007199254740993 as n, date '2024-01-01' as at, 'x' as mixed, [1] as list, timestamp '2024-10-27 02:30:00' as wall");
    parquet(
        "in/b.parquet",
        "select 0.5::double as n, timestamp_ns '2024-01-01 01:00:00' as at, 5 as mixed, ['a'] as list");
    parquet("in/c.parquet", "select 'z' as n where false");
    assertThat(agreed("in").columns())
        .startsWith("n decimal(38,18)", "at timestamp", "mixed text", "list json");

    parquet("time.parquet", "select time '09:30:00' as clock");
    assertThat(handedBack(cluster("time.parquet"))).contains("INT64 TIME");
  }

  @Test
  void anInfiniteDateNeverBecomesAnOrdinaryOne() {
    for (String type : List.of("date", "timestamp", "timestamptz")) {
      parquet(
          "t.parquet", "select cast(unnest(['infinity', '-infinity']) as " + type + ") as until");
      pins.clear();
      assertThat(outcome(cluster("t.parquet")).failure()).contains("Column until", "infinite");
      pins.put("until", ColumnType.TEXT);
      agreed("t.parquet");
    }
  }
}
