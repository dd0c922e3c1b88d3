package dev.loadlock.postgres.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.duckdb.DuckDbEngine;
import dev.loadlock.testkit.Fuzz;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged rows of binary COPY. What reaches the engine must be what a plain reading gives. */
class CopyFuzzTest {
  private static final byte[] HEADER = hex("5047434f50590aff0d0a000000000000000000");
  private static final List<Map.Entry<ColumnType, String>> VALUES =
      List.of(
          Map.entry(ColumnType.SMALLINT, "8001"),
          Map.entry(ColumnType.BIGINT, "7ffffffffffffffe"),
          Map.entry(ColumnType.DATE, "7fffd530"),
          Map.entry(ColumnType.TIMESTAMP, "7ffca2fec4c81ff0"),
          Map.entry(ColumnType.decimal(6, 2), "000200000000000200011388"),
          Map.entry(ColumnType.decimal(18, 3), "0005000340000003" + "03e7270f0000270f2706"),
          Map.entry(ColumnType.decimal(38, 9), "0006000200000009" + "000100020003000400051770"),
          Map.entry(ColumnType.BINARY, "00ff10"),
          Map.entry(ColumnType.TEXT, "61c3a9f09f9880"));

  private final AtomicReference<BatchColumn> pending = new AtomicReference<>();
  private ColumnType type;

  @Test
  void aValueArrivesExactlyOrIsRefused(@TempDir Path folder) throws Exception {
    try (Connection engine = DuckDbEngine.inMemory(folder);
        var function = DuckDBFunctions.tableFunction()) {
      function.withName("decoded").withFunction(new Decoded()).register(engine);
      Fuzz.run(
          "binary COPY",
          1500,
          mutator -> {
            Map.Entry<ColumnType, String> sample = mutator.pick(VALUES);
            type = sample.getKey();
            byte[] value = mutator.damage(hex(sample.getValue()), 2, List.of());
            ByteBuffer whole = ByteBuffer.allocate(6 + value.length);
            byte[] row = whole.putShort((short) 1).putInt(value.length).put(value).array();
            row = mutator.oneIn(4) ? mutator.damage(row, 2, List.of()) : row;
            BatchColumn column = new BatchColumn(type, 1);
            CopyDecoder decoder =
                new CopyDecoder(List.of(column), any -> new RunFailure("It does not fit."));
            decoder.decode(HEADER, 0);
            if (decoder.decode(row, 0)) {
              pending.set(column);
              assertThat(arrived(engine)).as("%s", type).isEqualTo(plainly(ByteBuffer.wrap(row)));
            } else {
              assertThat(row).containsExactly(-1, -1);
            }
          });
    }
  }

  private static String arrived(Connection engine) throws SQLException {
    try (Statement statement = engine.createStatement();
        ResultSet result = statement.executeQuery("from decoded()")) {
      assertThat(result.next()).isTrue();
      Object value = result.getObject(1);
      return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
    }
  }

  /** The value in its {@link WireType} form. */
  private String plainly(ByteBuffer row) throws IOException {
    assertThat(row.getShort()).isEqualTo((short) 1);
    int length = row.getInt();
    assertThat(row.remaining()).isEqualTo(length == -1 ? 0 : length);
    if (length == -1) {
      return "null";
    }
    Object value =
        switch (type.kind()) {
          case SMALLINT -> (Object) row.getShort();
          case BIGINT -> (Object) row.getLong();
          case DATE -> (Object) since1970(row.getInt(), Integer.MAX_VALUE, 1);
          case TIMESTAMP -> (Object) since1970(row.getLong(), Long.MAX_VALUE, 86_400_000_000L);
          case DECIMAL -> numeric(row);
          case BINARY -> HexFormat.of().formatHex(rest(row));
          default -> UTF_8.newDecoder().decode(row);
        };
    assertThat(row.remaining()).isZero();
    return value.toString();
  }

  private static long since1970(long since2000, long infinity, long unitsInADay) {
    if (since2000 == infinity || since2000 == -infinity - 1) {
      return since2000;
    }
    long shifted = Math.addExact(since2000, 10_957 * unitsInADay);
    assertThat(shifted).isLessThan(infinity);
    return shifted;
  }

  private String numeric(ByteBuffer row) {
    int groups = row.getChar();
    int weight = row.getShort();
    int sign = row.getChar();
    row.getChar();
    assertThat(sign).isIn(0, 0x4000);
    BigDecimal sum = BigDecimal.ZERO;
    for (int i = 0; i < groups; i++) {
      int group = row.getChar();
      assertThat(group).isLessThan(10_000);
      sum = sum.add(BigDecimal.valueOf(sign == 0 ? group : -group, 4 * (i - weight)));
    }
    BigDecimal exact = sum.setScale(type.scale());
    assertThat(exact.precision()).isLessThanOrEqualTo(type.precision());
    return WireType.of(type) == WireType.DECIMAL
        ? exact.toPlainString()
        : exact.unscaledValue().toString();
  }

  private static byte[] rest(ByteBuffer row) {
    byte[] rest = new byte[row.remaining()];
    row.get(rest);
    return rest;
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  /** Hands the engine the pending column's one row. */
  private final class Decoded implements DuckDBTableFunction<Object, Object, Object> {
    @Override
    public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
      try (DuckDBLogicalType vector =
          WireType.of(type) == WireType.DECIMAL
              ? DuckDBLogicalType.decimal(type.precision(), type.scale())
              : DuckDBLogicalType.of(WireType.of(type).vector)) {
        info.addResultColumn("c", vector);
      }
      return type;
    }

    @Override
    public Object init(DuckDBTableFunctionInitInfo info) {
      info.setMaxThreads(1);
      return type;
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
      BatchColumn column = pending.getAndSet(null);
      if (column == null) {
        return 0;
      }
      column.moveTo(chunk.vector(0), 1);
      return 1;
    }
  }
}
