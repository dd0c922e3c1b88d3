package dev.loadlock.postgres.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.duckdb.DuckDBReadableVector;

/** Whole rows in COPY's binary format. */
final class BinaryRows {
  private static final int LONGEST_FIXED_CELL = 40;
  private static final int[] TENS = {1, 10, 100, 1_000, 10_000};
  private static final int GROUP = 10_000;
  private static final short NEGATIVE = 0x4000;

  private final List<WireColumn> columns;
  // A numeric's digits in base 10,000, the lowest first.
  private final short[] groups = new short[12];
  private byte[] storage;
  private ByteBuffer buffer;

  BinaryRows(List<WireColumn> columns, int capacity) {
    this.columns = columns;
    storage = new byte[capacity];
    buffer = ByteBuffer.wrap(storage);
  }

  byte[] bytes() {
    return storage;
  }

  int size() {
    return buffer.position();
  }

  void clear() {
    buffer.clear();
  }

  void add(DuckDBReadableVector[] vectors, long row) {
    reserve(Short.BYTES);
    buffer.putShort((short) vectors.length);
    for (int i = 0; i < vectors.length; i++) {
      reserve(LONGEST_FIXED_CELL);
      if (vectors[i].isNull(row)) {
        buffer.putInt(-1);
      } else {
        addCell(columns.get(i), vectors[i], row);
      }
    }
  }

  private void addCell(WireColumn column, DuckDBReadableVector vector, long row) {
    switch (column.form()) {
      case BOOLEAN -> buffer.putInt(1).put((byte) (vector.getBoolean(row) ? 1 : 0));
      case SHORT -> buffer.putInt(Short.BYTES).putShort(vector.getShort(row));
      case INT -> buffer.putInt(Integer.BYTES).putInt(vector.getInt(row));
      case LONG -> buffer.putInt(Long.BYTES).putLong(vector.getLong(row));
      case FLOAT -> buffer.putInt(Float.BYTES).putFloat(vector.getFloat(row));
      case DOUBLE -> buffer.putInt(Double.BYTES).putDouble(vector.getDouble(row));
      case DECIMAL -> addDecimal(vector.getBigDecimal(row));
      case DECIMAL_TEXT -> addDecimal(vector.getString(row), column.column().type().scale());
      case TEXT -> addText(vector.getString(row), column);
      case HEX -> addBytes(HexFormat.of().parseHex(vector.getString(row)));
    }
  }

  private void addText(String text, WireColumn column) {
    if (text.indexOf('\0') >= 0) {
      throw new RunFailure(
          "The column %s holds a NUL character, which PostgreSQL's text cannot. Remove it from the source, or set the column's type to \"binary\" in columns."
              .formatted(column.name()));
    }
    addBytes(text.getBytes(UTF_8));
  }

  private void addBytes(byte[] bytes) {
    reserve(Integer.BYTES + bytes.length);
    buffer.putInt(bytes.length).put(bytes);
  }

  private void addDecimal(BigDecimal value) {
    int scale = value.scale();
    long rest = Math.abs(value.scaleByPowerOfTen(scale).longValue());
    int padding = padding(scale);
    int count = 0;
    groups[count++] = (short) (rest % TENS[4 - padding] * TENS[padding]);
    for (rest /= TENS[4 - padding]; rest > 0; rest /= GROUP) {
      groups[count++] = (short) (rest % GROUP);
    }
    addGroups(count, value.signum(), scale);
  }

  /** The text has exactly {@code scale} digits after its point. */
  private void addDecimal(String text, int scale) {
    Arrays.fill(groups, (short) 0);
    int place = padding(scale);
    for (int i = text.length() - 1; i >= 0; i--) {
      int digit = text.charAt(i) - '0';
      if (digit >= 0) {
        groups[place / 4] = (short) (groups[place / 4] + digit * TENS[place % 4]);
        place++;
      }
    }
    addGroups((place + 3) / 4, text.startsWith("-") ? -1 : 1, scale);
  }

  // The server strips leading and trailing groups of zeros itself.
  private void addGroups(int count, int sign, int scale) {
    int weight = count - 1 - (scale + padding(scale)) / 4;
    buffer.putInt((4 + count) * Short.BYTES).putShort((short) count).putShort((short) weight);
    buffer.putShort(sign < 0 ? NEGATIVE : 0).putShort((short) scale);
    for (int i = count - 1; i >= 0; i--) {
      buffer.putShort(groups[i]);
    }
  }

  /** The zeros that fill up the last group after the point. */
  private static int padding(int scale) {
    return Math.floorMod(-scale, 4);
  }

  private void reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      int size = buffer.position();
      storage = Arrays.copyOf(storage, Math.addExact(storage.length, Math.max(bytes, size / 2)));
      buffer = ByteBuffer.wrap(storage).position(size);
    }
  }
}
