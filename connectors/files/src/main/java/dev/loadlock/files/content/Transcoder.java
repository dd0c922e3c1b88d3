package dev.loadlock.files.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Converts text in any encoding to UTF-8. It never substitutes a character for invalid bytes. */
final class Transcoder extends BlockStream {
  private static final int SMALLEST_BLOCK = 1 << 10;
  private static final int LARGEST_BLOCK = 1 << 16;

  /** Decides what happens at bytes that are invalid in the encoding. */
  @FunctionalInterface
  interface Faults {
    /**
     * Fails, or returns the encoding in which to read the rest.
     *
     * @param offset how many bytes came before the invalid ones
     * @param afterAscii whether those were all ASCII, which other encodings share with UTF-8
     */
    Charset meet(long offset, boolean afterAscii) throws IOException;
  }

  private final Faults faults;
  private final ByteBuffer input;
  private CharBuffer decoded = CharBuffer.allocate(0);
  private CharsetDecoder decoder;
  private ByteBuffer output = ByteBuffer.allocate(0);
  private long offset;
  private boolean ascii = true;
  private boolean ended;

  /** {@code size} is the likely number of bytes, so that a small file gets small buffers. */
  Transcoder(InputStream source, long size, Charset charset, Faults faults) {
    super(source);
    input =
        ByteBuffer.allocate((int) Math.min(SMALLEST_BLOCK + size, LARGEST_BLOCK))
            .order(ByteOrder.nativeOrder())
            .flip();

    this.decoder = charset.newDecoder();
    this.faults = faults;
  }

  @Override
  protected int fill(InputStream from, byte[] buffer, int start, int length) throws IOException {
    while (!output.hasRemaining()) {
      if (ended && !input.hasRemaining()) {
        return -1;
      }
      decodeBlock(from);
    }
    int count = Math.min(length, output.remaining());
    output.get(buffer, start, count);
    return count;
  }

  private void decodeBlock(InputStream from) throws IOException {
    int kept = input.compact().position();
    int count = from.readNBytes(input.array(), kept, input.capacity() - kept);
    ended = kept + count < input.capacity();
    input.position(kept + count).flip();
    boolean isUtf8 = decoder.charset().equals(UTF_8);
    if (isUtf8 && EightBytes.isAscii(input)) {
      output = ByteBuffer.wrap(input.array(), 0, input.limit());
      offset += input.position(input.limit()).position();
      return;
    }
    if (decoded.capacity() == 0) {
      decoded = CharBuffer.allocate(2 * input.capacity());
    }
    CoderResult result = decoder.decode(input, decoded.clear(), ended);
    int used = input.position();
    output =
        isUtf8
            ? ByteBuffer.wrap(input.array(), 0, used)
            : ByteBuffer.wrap(decoded.flip().toString().getBytes(UTF_8));
    offset += used;
    ascii &= isUtf8 && decoded.position() == used;
    if (result.isError()) {
      decoder = faults.meet(offset, ascii).newDecoder();
    }
  }
}
