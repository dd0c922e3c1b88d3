package dev.loadlock.postgres.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.Progress;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Words;
import dev.loadlock.sql.ConnectedSession;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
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
 *
 * <p>Fetching a text costs a native call. So the values are followed by the length of each text,
 * and by all of a row's texts joined, unless one is so long that the copy would matter more.
 */
final class EngineCopy {
  private static final String FUNCTION = TableName.RESERVED_PREFIX + "_send";
  private static final int LONGEST_JOINED_TEXT = 500;

  private final List<WireColumn> columns;
  // For each column of text, the argument that has its length.
  private final int[] lengthAt;
  private final int lengths;
  private final OutputStream server;
  private final Progress progress;
  private final AtomicLong sent = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  EngineCopy(List<WireColumn> columns, OutputStream server, Progress progress) {
    this.columns = columns;
    lengthAt = new int[columns.size()];
    int texts = 0;
    for (int i = 0; i < lengthAt.length; i++) {
      lengthAt[i] = columns.get(i).isText() ? columns.size() + texts++ : -1;
    }
    lengths = texts;
    this.server = server;
    this.progress = progress;
  }

  void send(ConnectedSession engine, String rows) {
    register(engine);
    long read;
    try {
      read = engine.number(query(rows));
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
  }

  private String query(String rows) {
    List<String> values = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    List<String> ofText = new ArrayList<>();
    for (WireColumn column : columns) {
      String name = "value_" + values.size();
      values.add(column.value() + " as " + name);
      arguments.add(name);
      if (column.isText()) {
        ofText.add(name);
      }
    }
    ofText.forEach(name -> arguments.add("strlen(" + name + ")"));
    arguments.add(
        ofText.isEmpty()
            ? "cast(null as varchar)"
            : "case when greatest(%s) <= %d then concat(%s) end"
                .formatted(
                    String.join(", ", arguments.subList(columns.size(), arguments.size())),
                    LONGEST_JOINED_TEXT,
                    String.join(", ", ofText)));
    return "select count(%s(%s)) from (select %s from (%s) extracted) sent"
        .formatted(FUNCTION, String.join(", ", arguments), String.join(", ", values), rows);
  }

  private void register(ConnectedSession engine) {
    try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      function.withName(FUNCTION).withReturnType(DuckDBColumnType.BOOLEAN).withVolatile();
      for (WireColumn column : columns) {
        try (DuckDBLogicalType type = column.engineType()) {
          function.withParameter(type);
        }
      }
      for (int i = 0; i < lengths; i++) {
        function.withParameter(DuckDBColumnType.BIGINT);
      }
      function.withParameter(DuckDBColumnType.VARCHAR);
      function.withVectorizedFunction(this::accept).register(engine.connection());
    } catch (SQLException e) {
      throw engine.dialect().explain(e, true);
    }
  }

  private void accept(DuckDBDataChunkReader chunk, DuckDBWritableVector results) {
    try {
      DuckDBReadableVector[] vectors = new DuckDBReadableVector[columns.size() + lengths + 1];
      Arrays.setAll(vectors, chunk::vector);
      BinaryRows parcel = new BinaryRows(columns.size());
      long rows = chunk.rowCount();
      for (long row = 0; row < rows; row++) {
        addRow(parcel, vectors, row);
        results.setBoolean(row, true);
        if (parcel.isFull() || row == rows - 1) {
          write(parcel);
        }
      }
      progress.report("staging", sent.addAndGet(rows));
    } catch (RuntimeException | OutOfMemoryError e) {
      failure.compareAndSet(null, e);
      throw e;
    }
  }

  private void addRow(BinaryRows parcel, DuckDBReadableVector[] vectors, long row) {
    DuckDBReadableVector last = vectors[vectors.length - 1];
    byte[] joined = last.isNull(row) ? null : last.getString(row).getBytes(UTF_8);
    int start = 0;
    for (int i = 0; i < columns.size(); i++) {
      DuckDBReadableVector vector = vectors[i];
      if (vector.isNull(row)) {
        parcel.addNull();
        continue;
      }
      WireColumn column = columns.get(i);
      switch (column.form()) {
        case BOOLEAN -> parcel.addBoolean(vector.getBoolean(row));
        case SHORT -> parcel.addShort(vector.getShort(row));
        case INT -> parcel.addInt(vector.getInt(row));
        case LONG -> parcel.addLong(vector.getLong(row));
        case FLOAT -> parcel.addFloat(vector.getFloat(row));
        case DOUBLE -> parcel.addDouble(vector.getDouble(row));
        case DECIMAL -> parcel.addDecimal(vector.getBigDecimal(row));
        case DECIMAL_TEXT, TEXT, BASE64 -> {
          if (joined == null) {
            byte[] text = vector.getString(row).getBytes(UTF_8);
            addText(parcel, column, text, 0, text.length);
          } else {
            int end = start + (int) vectors[lengthAt[i]].getLong(row);
            addText(parcel, column, joined, start, end);
            start = end;
          }
        }
      }
    }
    if (joined != null && start != joined.length) {
      throw new IllegalStateException("A row's texts do not have the lengths that the engine gave");
    }
  }

  private static void addText(
      BinaryRows parcel, WireColumn column, byte[] texts, int start, int end) {
    switch (column.form()) {
      case DECIMAL_TEXT -> parcel.addDecimal(texts, start, end, column.column().type().scale());
      case BASE64 -> {
        byte[] bytes = Base64.getDecoder().decode(Arrays.copyOfRange(texts, start, end));
        parcel.addBytes(bytes, 0, bytes.length);
      }
      default -> parcel.addText(texts, start, end, column.column());
    }
  }

  private synchronized void write(BinaryRows parcel) {
    parcel.moveTo(server);
  }
}
