package dev.loadlock.ports.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A download from an {@link ObjectStore}, which ends only after exactly the listed number of bytes.
 * Its failures are unchecked, since a receiver would take an {@link IOException} for bad content.
 */
public abstract class CountedDownload extends InputStream {
  private static final int TRANSFER_BYTES = 128 << 10;

  private final InputStream content;
  private long missing;

  protected CountedDownload(InputStream content, long size) {
    this.content = content;
    this.missing = size;
  }

  /** Returns what to throw when reading the content has failed. */
  protected abstract RuntimeException broken(IOException cause);

  /** Returns what to throw when the content ends early, or goes on past its size. */
  protected abstract RuntimeException wrongSize() throws IOException;

  protected final boolean isComplete() {
    return missing == 0;
  }

  @Override
  public final int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      int count = content.read(buffer, offset, length);
      missing -= Math.max(count, 0);
      if (missing < 0 || (count < 0 && missing > 0)) {
        throw wrongSize();
      }
      return count;
    } catch (IOException e) {
      throw broken(e);
    }
  }

  // The inherited method writes 8 KB at a time.
  @Override
  public final long transferTo(OutputStream output) throws IOException {
    long before = missing;
    byte[] buffer = new byte[(int) Math.min(missing + 1, TRANSFER_BYTES)];
    for (int count = read(buffer); count >= 0; count = read(buffer)) {
      output.write(buffer, 0, count);
    }
    return before;
  }
}
