package dev.loadlock.postgres.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.testkit.PostgresServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/** What the digest learns from the passing rows must be what a scan of them would find. */
class CopyDigestTest {
  private static final PostgresFixture DATABASE = PostgresFixture.create();
  private static final int HEADER_BYTES = 19;

  private static List<String> sql(String query) {
    return PostgresServer.shared().sql(DATABASE.database(), query);
  }

  private static byte[] binary(String rows) throws SQLException, IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Connection connection = DATABASE.connect()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut("copy (" + rows + ") to stdout (format binary)", out);
    }
    return Arrays.copyOfRange(out.toByteArray(), HEADER_BYTES, out.size() - Short.BYTES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "smallint|32767,-32768,NULL|true",
        "integer|NULL|true",
        "bigint|9223372036854775807|true",
        "bigint|0,-9223372036854775808|true",
        "decimal(18,2)|10000,-0.01,0,99999999999999.99|true",
        "decimal(9,9)|0.000000001,0.00001|true",
        "decimal(38,0)|-100000000,7|true",
        "decimal(38,0)|1,9223372036854775808|false",
        "decimal(6,2)|1,NaN|false",
        "real|0.1,1e-45,3.4028235e38|true",
        "double|NaN,Infinity,-0.30000000000000004,-5e-324|true",
        "double|-Infinity,-1,-2e22|true",
        "date|9999-12-31,0001-01-01,2000-01-01|true",
        "date|2024-01-01,0001-12-31 BC|false",
        "date|2024-01-01,infinity|false",
        "timestamp|1999-12-31 23:59:59.999999,2024-01-01 10:00|true",
        "timestamp|2024-01-01,10000-01-01|false",
        "timestamptz|1500-01-01 00:00:00.5+02,2024-01-01 00:00-11|true",
        "timestamptz|-infinity|false",
        "time|24:00,00:00|false",
        "uuid|ffffffff-0000-4000-8000-00000000000a,NULL|false"
      })
  void extremesNullsAndHashesAreTheServers(String type, String values, boolean knowsExtremes)
      throws SQLException, IOException {
    List<Column> columns = List.of(new Column("v", ColumnType.parse(type).orElseThrow()));
    String rows =
        "select unnest('{%s}'::%s[]) v".formatted(values, StoredTypes.name(columns.get(0).type()));
    CopyDigest digest = new CopyDigest(columns, true, OutputStream.nullOutputStream());
    digest.write(binary(rows));

    Optional<String> extremes = digest.extremes(columns);
    assertThat(extremes.isPresent()).isEqualTo(knowsExtremes);
    String bounds = "select min(v), max(v) from ";
    extremes.ifPresent(
        pair -> assertThat(sql(bounds + pair)).isEqualTo(sql(bounds + "(" + rows + ") t")));
    assertThat(digest.isFull("v")).isEqualTo(!values.contains("NULL"));
    String value =
        type.startsWith("decimal")
            ? "numeric_send(v)"
            : type.equals("real") ? "float4send(v)" : type.equals("double") ? "float8send(v)" : "v";
    assertThat(digest.sum(columns).map(BigInteger::toString).stream().toList())
        .isEqualTo(
            sql(
                "select sum(hashint8extended(hash_record_extended(row(%s), 0), 0)) from (%s) t"
                    .formatted(value, rows)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,2,9/10,11|true",
        "7,8/1,2/3,6/-9223372036854775808/9223372036854775807|true",
        "1,2/2,3|false",
        "5,6/1,5|false",
        "1,2/3,4/2|false",
        "4/1,4,9|false",
        "1,5,9/5|false",
        "3,3|false",
        "7,8,1,2,5,6/3,4|false",
        "7,8,5,6,1,2/3,4|true",
        "3,2,1,2|false",
        "1,NULL,2|false"
      })
  void parcelsThatRiseAndDoNotOverlapProveAColumnUnique(String parcels, boolean proven)
      throws SQLException, IOException {
    CopyDigest digest = ofIds();
    for (String parcel : parcels.split("/", -1)) {
      digest.write(binary("select unnest('{" + parcel + "}'::bigint[])"));
    }
    assertThat(digest.uniqueColumns()).isEqualTo(proven ? List.of("id") : List.of());
  }

  @Test
  void aRowThatIsCutOffFailsTheRun() throws SQLException, IOException {
    byte[] row = binary("select 1::bigint");
    assertThatThrownBy(() -> ofIds().write(row, 0, row.length - 1)).hasMessageContaining("damaged");
  }

  private static CopyDigest ofIds() {
    return new CopyDigest(
        List.of(new Column("id", ColumnType.BIGINT)), false, OutputStream.nullOutputStream());
  }
}
