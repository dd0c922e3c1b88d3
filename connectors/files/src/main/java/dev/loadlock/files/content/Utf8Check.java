package dev.loadlock.files.content;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Passes bytes through for as long as they are well-formed UTF-8. */
final class Utf8Check extends BlockStream {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** The bytes are something else. */
  static final class NotUtf8 extends RuntimeException {}

  private int owed;
  private int lowest = 0x80;
  private int highest = 0xbf;

  Utf8Check(InputStream source) {
    super(source);
  }

  @Override
  protected int fill(InputStream from, byte[] buffer, int offset, int length) throws IOException {
    int count = from.read(buffer, offset, length);
    if (count < 0 && owed > 0) {
      throw new NotUtf8();
    }
    int end = offset + count;
    int position = offset;
    while (position < end) {
      if (owed == 0
          && position + Long.BYTES <= end
          && ((long) WORDS.get(buffer, position) & HIGH_BITS) == 0) {
        position += Long.BYTES;
      } else {
        accept(buffer[position++] & 0xff);
      }
    }
    return count;
  }

  // The ranges exclude overlong forms, surrogates and what lies past U+10FFFF.
  private void accept(int unit) {
    if (owed > 0) {
      if (unit < lowest || unit > highest) {
        throw new NotUtf8();
      }
      owed--;
      lowest = 0x80;
      highest = 0xbf;
    } else if (unit >= 0x80) {
      if (unit < 0xc2 || unit > 0xf4) {
        throw new NotUtf8();
      }
      owed = unit < 0xe0 ? 1 : unit < 0xf0 ? 2 : 3;
      lowest = unit == 0xe0 ? 0xa0 : unit == 0xf0 ? 0x90 : 0x80;
      highest = unit == 0xed ? 0x9f : unit == 0xf4 ? 0x8f : 0xbf;
    }
  }
}
