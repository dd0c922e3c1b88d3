package dev.loadlock.files.content;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Tests the bytes of a buffer eight at a time. A loop over single bytes mispredicts its end for
 * nearly every field.
 */
public final class EightBytes {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  public static final long BACKSLASHES = repeated('\\');

  private EightBytes() {}

  /** Returns a view whose {@code getLong} has the first byte lowest. */
  public static ByteBuffer of(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static long repeated(int unit) {
    return (unit & 0xff) * ONES;
  }

  /**
   * Returns the position of the next byte that equals one of two {@link #repeated} ones, or is
   * below a limit in ASCII. Among the buffer's last seven bytes, it may stop earlier.
   */
  public static int skip(ByteBuffer bytes, int start, long one, long other, int limit) {
    int i = start;
    for (int last = bytes.limit() - Long.BYTES; i <= last; i += Long.BYTES) {
      long word = bytes.getLong(i);
      long marks = below(word ^ one, 1) | below(word ^ other, 1) | below(word, limit);
      if (marks != 0) {
        return i + (Long.numberOfTrailingZeros(marks) >>> 3);
      }
    }
    return i;
  }

  /** Marks the first byte below the limit, and perhaps later ones. */
  private static long below(long word, int limit) {
    return (word - limit * ONES) & ~word & HIGH_BITS;
  }

  /** Returns whether the bytes before the buffer's limit are all ASCII. */
  static boolean isAscii(ByteBuffer bytes) {
    int i = 0;
    for (int last = bytes.limit() - Long.BYTES; i <= last; i += Long.BYTES) {
      if ((bytes.getLong(i) & HIGH_BITS) != 0) {
        return false;
      }
    }
    while (i < bytes.limit() && bytes.get(i) >= 0) {
      i++;
    }
    return i == bytes.limit();
  }
}
