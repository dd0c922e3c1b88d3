package dev.loadlock.postgres.target;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Words;
import dev.loadlock.sql.SqlSession;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Sends a DuckDB query's rows in COPY's binary format. The query calls a function of ours with each
 * chunk, on the engine's threads. The driver's chunked results would be simpler, but they end
 * without an error when their query fails part-way.
 */
final class BinaryCopy {
  private static final String FUNCTION = TableName.RESERVED_PREFIX + "_send";
  // The signature, then no flags and no extension.
  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final byte[] TRAILER = {-1, -1};
  private static final int PARCEL_BYTES = 1 << 17;

  private final List<WireColumn> columns;
  private final OutputStream server;
  private final Progress progress;
  private final AtomicLong sent = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  BinaryCopy(List<WireColumn> columns, OutputStream server, Progress progress) {
    this.columns = columns;
    this.server = server;
    this.progress = progress;
  }

  void send(SqlSession engine, String rows) {
    register(engine);
    write(HEADER, HEADER.length);
    long read;
    try {
      read =
          engine.number(
              "select count(%s(%s)) from (%s) sent"
                  .formatted(
                      FUNCTION,
                      columns.stream().map(WireColumn::value).collect(joining(", ")),
                      rows));
    } catch (RunFailure e) {
      // The engine passes on only the text of what the function throws.
      Throwable own = failure.get();
      throw own == null ? e : RunFailure.of(own);
    }
    if (read != sent.get()) {
      throw new RunFailure(
          "%s were read, but %s were sent to PostgreSQL. This is a fault in Loadlock; please report it."
              .formatted(Words.count(read, "row"), Words.number(sent.get())));
    }
    write(TRAILER, TRAILER.length);
  }

  private void register(SqlSession engine) {
    try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      function.withName(FUNCTION).withReturnType(DuckDBColumnType.BOOLEAN).withVolatile();
      for (WireColumn column : columns) {
        try (DuckDBLogicalType type = column.engineType()) {
          function.withParameter(type);
        }
      }
      function.withVectorizedFunction(this::accept).register(engine.connection());
    } catch (SQLException e) {
      throw engine.dialect().explain(e, true);
    }
  }

  private void accept(DuckDBDataChunkReader chunk, DuckDBWritableVector results) {
    try {
      DuckDBReadableVector[] vectors = new DuckDBReadableVector[columns.size()];
      Arrays.setAll(vectors, chunk::vector);
      BinaryRows parcel = new BinaryRows(columns, 2 * PARCEL_BYTES);
      long rows = chunk.rowCount();
      for (long row = 0; row < rows; row++) {
        parcel.add(vectors, row);
        results.setBoolean(row, true);
        if (parcel.size() >= PARCEL_BYTES || row == rows - 1) {
          write(parcel.bytes(), parcel.size());
          parcel.clear();
        }
      }
      progress.report("staging", sent.addAndGet(rows));
    } catch (RuntimeException | OutOfMemoryError e) {
      failure.compareAndSet(null, e);
      throw e;
    }
  }

  private synchronized void write(byte[] bytes, int length) {
    try {
      server.write(bytes, 0, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
