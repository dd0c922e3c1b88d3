package dev.loadlock.files.content;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is read in blocks, and whose faults are thrown as {@code RunFailure}. */
public abstract class BlockStream extends InputStream {
  private final InputStream source;

  protected BlockStream(InputStream source) {
    this.source = source;
  }

  /** Fills at least one byte, or returns -1 at the end. {@code length} is not 0. */
  protected abstract int fill(InputStream from, byte[] buffer, int offset, int length)
      throws IOException;

  @Override
  public final int read(byte[] buffer, int offset, int length) throws IOException {
    return length == 0 ? 0 : fill(source, buffer, offset, length);
  }

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
