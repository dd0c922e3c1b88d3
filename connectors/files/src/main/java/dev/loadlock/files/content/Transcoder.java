package dev.loadlock.files.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.function.Function;

/** Turns text in any encoding into UTF-8, and never puts a stand-in for bytes that mean nothing. */
final class Transcoder extends BlockStream {
  private static final int BLOCK = 1 << 15;

  private final CharsetDecoder decoder;
  private final Function<Long, RunFailure> faultAtLine;
  private final ByteBuffer input = ByteBuffer.allocate(BLOCK);
  private final CharBuffer decoded = CharBuffer.allocate(2 * BLOCK);
  private ByteBuffer output = ByteBuffer.allocate(0);
  private long line = 1;
  private char previous;
  private boolean ended;

  Transcoder(InputStream source, Charset charset, Function<Long, RunFailure> faultAtLine) {
    super(source);
    this.decoder = charset.newDecoder();
    this.faultAtLine = faultAtLine;
  }

  @Override
  protected int fill(InputStream from, byte[] buffer, int offset, int length) throws IOException {
    while (!output.hasRemaining()) {
      if (ended) {
        return -1;
      }
      decodeBlock(from);
    }
    int count = Math.min(length, output.remaining());
    output.get(buffer, offset, count);
    return count;
  }

  private void decodeBlock(InputStream from) throws IOException {
    byte[] block = from.readNBytes(input.remaining());
    ended = block.length == 0;
    CoderResult result = decoder.decode(input.put(block).flip(), decoded.clear(), ended);
    input.compact();
    String text = decoded.flip().toString();
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      line += character == '\r' || (character == '\n' && previous != '\r') ? 1 : 0;
      previous = character;
    }
    if (result.isError()) {
      throw faultAtLine.apply(line);
    }
    output = ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
