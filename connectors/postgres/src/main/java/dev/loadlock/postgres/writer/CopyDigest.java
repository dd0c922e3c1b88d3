package dev.loadlock.postgres.writer;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.List;

/**
 * Passes on the rows of a binary COPY, and learns what would take the server two more scans: where
 * there are NULLs, and the sum of {@link PostgresDialect#hash}. Each write must hold whole rows.
 */
final class CopyDigest extends FilterOutputStream {
  private static final int NULL = -1;
  private static final int NUMERIC_HEADER = 4 * Short.BYTES;

  private final List<Column> columns;
  private final ColumnType.Kind[] kinds;
  private final boolean[] hasNulls;
  // Room for a numeric of PostgreSQL's highest declared precision.
  private final byte[] numeric = new byte[1 << 10];
  private BigInteger sum = BigInteger.ZERO;
  private int next;

  /** The server must store the rows as they are sent, in these columns. */
  CopyDigest(List<Column> columns, OutputStream server) {
    super(server);
    this.columns = columns;
    kinds = columns.stream().map(column -> column.type().kind()).toArray(ColumnType.Kind[]::new);
    hasNulls = new boolean[kinds.length];
  }

  static boolean takes(List<Column> columns) {
    return columns.stream().noneMatch(column -> column.type().kind() == ColumnType.Kind.NATIVE);
  }

  List<Column> columns() {
    return columns;
  }

  BigInteger sum() {
    return sum;
  }

  boolean isFull(String column) {
    int index = columns.stream().map(Column::name).toList().indexOf(column);
    return index >= 0 && !hasNulls[index];
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    // The server can then work while this does.
    out.write(bytes, offset, length);
    long highHalves = 0;
    long lowHalves = 0;
    for (next = offset; next < offset + length; ) {
      long hash = nextRow(bytes);
      highHalves += hash >> Integer.SIZE;
      lowHalves += Integer.toUnsignedLong((int) hash);
    }
    sum =
        sum.add(BigInteger.valueOf(highHalves).shiftLeft(Integer.SIZE))
            .add(BigInteger.valueOf(lowHalves));
  }

  private long nextRow(byte[] rows) {
    long hash = 0;
    int at = next + Short.BYTES;
    for (int i = 0; i < kinds.length; i++) {
      int length = intAt(rows, at);
      at += Integer.BYTES;
      if (length == NULL) {
        hasNulls[i] = true;
        hash = ServerHash.ofRecord(hash, 0);
      } else {
        hash = ServerHash.ofRecord(hash, cell(i, rows, at, at + length));
        at += length;
      }
    }
    next = at;
    return ServerHash.ofLong(hash);
  }

  private long cell(int column, byte[] rows, int start, int end) {
    return switch (kinds[column]) {
      case BOOLEAN -> ServerHash.ofInt(rows[start]);
      case SMALLINT -> ServerHash.ofInt(shortAt(rows, start));
      case INTEGER, DATE -> ServerHash.ofInt(intAt(rows, start));
      case BIGINT, TIME, TIMESTAMP, TIMESTAMPTZ ->
          ServerHash.ofLong(
              ((long) intAt(rows, start) << Integer.SIZE)
                  | Integer.toUnsignedLong(intAt(rows, start + Integer.BYTES)));
      case DECIMAL -> decimal(rows, start, end, columns.get(column).type().scale());
      default -> ServerHash.ofBytes(rows, start, end);
    };
  }

  /** As the server would send it back: with no group of zeros at either end. */
  private long decimal(byte[] rows, int start, int end, int scale) {
    int first = start + NUMERIC_HEADER;
    int last = end;
    int weight = shortAt(rows, start + Short.BYTES);
    for (; first < last && shortAt(rows, first) == 0; first += Short.BYTES) {
      weight--;
    }
    while (last > first && shortAt(rows, last - Short.BYTES) == 0) {
      last -= Short.BYTES;
    }
    boolean isZero = first == last;
    setHeader(0, (last - first) / Short.BYTES);
    setHeader(1, isZero ? 0 : weight);
    setHeader(2, isZero ? 0 : shortAt(rows, start + 2 * Short.BYTES));
    setHeader(3, scale);
    System.arraycopy(rows, first, numeric, NUMERIC_HEADER, last - first);
    return ServerHash.ofBytes(numeric, 0, NUMERIC_HEADER + last - first);
  }

  private void setHeader(int field, int value) {
    numeric[Short.BYTES * field] = (byte) (value >> Byte.SIZE);
    numeric[Short.BYTES * field + 1] = (byte) value;
  }

  private static int shortAt(byte[] bytes, int at) {
    return (bytes[at] << Byte.SIZE) | (bytes[at + 1] & 0xff);
  }

  private static int intAt(byte[] bytes, int at) {
    return (shortAt(bytes, at) << Short.SIZE) | (shortAt(bytes, at + Short.BYTES) & 0xffff);
  }
}
