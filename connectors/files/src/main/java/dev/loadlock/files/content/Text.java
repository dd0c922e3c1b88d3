package dev.loadlock.files.content;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file read in one encoding. Its streams yield UTF-8 without a byte-order mark. */
public final class Text {
  private static final byte[] MARK = "\ufeff".getBytes(UTF_8);

  private final Content content;
  private final Charset charset;
  private final String block;
  private final List<String> warnings;

  /** One pass over a text, which may have to be made again in another encoding. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(Text text) throws IOException;
  }

  private Text(Content content, Charset charset, String block, List<String> warnings) {
    this.content = content;
    this.charset = charset;
    this.block = block;
    this.warnings = warnings;
  }

  /**
   * Runs {@code reader}, and runs it again if the file turns out not to be UTF-8.
   *
   * @param setting the user's encoding, if any; a byte-order mark overrules it
   * @param block the settings block that has {@code encoding}
   */
  public static <T> T read(
      Content content, @Nullable Charset setting, String block, Reader<T> reader) {
    Optional<Charset> known = known(content, setting);
    Text text = new Text(content, known.orElse(UTF_8), block, List.of());
    try {
      return text.readBy(reader);
    } catch (Utf8Check.NotUtf8 e) {
      if (known.isPresent() || !text.looksWestern()) {
        throw text.locateFault();
      }
      String warning =
          content.file().label()
              + " is not UTF-8 and was read as Windows-1252. If its accents look wrong, set "
              + block
              + ".encoding.";
      return new Text(content, Charset.forName("windows-1252"), block, List.of(warning))
          .readBy(reader);
    }
  }

  private <T> T readBy(Reader<T> reader) {
    try {
      return reader.read(this);
    } catch (IOException e) {
      throw ListedFile.unreadable(file().label(), e);
    }
  }

  /** In the encoding that an earlier reading found. */
  public static Text in(Content content, Charset charset, String block) {
    return new Text(content, charset, block, List.of());
  }

  /** Empty unless the file's head and the setting suggest that it {@link #isPlainUtf8}. */
  public static Optional<Text> ifPlainUtf8(
      Content content, @Nullable Charset setting, String block) {
    return Optional.of(in(content, known(content, setting).orElse(UTF_8), block))
        .filter(Text::isPlainUtf8);
  }

  public Charset charset() {
    return charset;
  }

  public ListedFile file() {
    return content.file();
  }

  public List<String> warnings() {
    return warnings;
  }

  /** Whether the bytes on disk are this text already, apart from a byte-order mark. */
  public boolean isPlainUtf8() {
    return charset.equals(UTF_8) && !content.isCompressed();
  }

  public boolean hasMark() {
    return byMark(content.head()).isPresent();
  }

  public InputStream open() throws IOException {
    return withoutMark(
        charset.equals(UTF_8)
            ? new Utf8Check(content.open())
            : new Transcoder(content.open(), charset, this::fault));
  }

  /** Any span but the whole needs a {@link #isPlainUtf8} file. */
  public InputStream open(Span span) throws IOException {
    return span.isWhole() ? open() : open(afterLineFeed(span.start()), afterLineFeed(span.end()));
  }

  private long afterLineFeed(long offset) throws IOException {
    long size = file().size();
    if (offset == 0 || offset >= size) {
      return Math.min(offset, size);
    }
    try (InputStream stream = new BufferedInputStream(file().open(offset))) {
      long position = offset + 1;
      while (position < size && stream.read() != '\n') {
        // Without a limit, each span of a file of one line would read it to its end.
        if (++position - offset > Limits.ROW_BYTES) {
          throw Limits.tooLong(file().label());
        }
      }
      return position;
    }
  }

  private InputStream open(long start, long end) throws IOException {
    if (start == end) {
      return InputStream.nullInputStream();
    }
    InputStream part =
        new BlockStream(file().open(start)) {
          private long left = end - start;

          @Override
          protected int fill(InputStream from, byte[] buffer, int offset, int length)
              throws IOException {
            int count = left == 0 ? -1 : from.read(buffer, offset, (int) Math.min(length, left));
            left -= Math.max(0, count);
            return count;
          }
        };
    return start == 0 ? withoutMark(new Utf8Check(part)) : new Utf8Check(part);
  }

  private static InputStream withoutMark(InputStream utf8) throws IOException {
    PushbackInputStream stream = new PushbackInputStream(utf8, MARK.length);
    try {
      byte[] start = stream.readNBytes(MARK.length);
      if (!Arrays.equals(start, MARK)) {
        stream.unread(start);
      }
      return stream;
    } catch (IOException | RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  private boolean looksWestern() {
    try (InputStream bytes = content.open()) {
      return new ByteCensus(bytes).looksWestern();
    } catch (IOException e) {
      throw ListedFile.unreadable(file().label(), e);
    }
  }

  // The fast check counts no lines, so a slower reading finds the place.
  private RunFailure locateFault() {
    try (InputStream text = new Transcoder(content.open(), charset, this::fault)) {
      text.transferTo(OutputStream.nullOutputStream());
      return fault(1);
    } catch (IOException e) {
      return ListedFile.unreadable(file().label(), e);
    }
  }

  private RunFailure fault(long line) {
    return new RunFailure(
        file().label()
            + ", line "
            + line
            + " has bytes that are not "
            + charset.name()
            + " text. If the file is neither cut off nor damaged, set "
            + block
            + ".encoding to its encoding, such as \"windows-1251\" or \"shift_jis\".");
  }

  private static Optional<Charset> known(Content content, @Nullable Charset setting) {
    return byMark(content.head())
        .or(() -> Optional.ofNullable(setting))
        .or(() -> byZeros(content.head()));
  }

  private static Optional<Charset> byMark(String head) {
    if (head.startsWith("\u00ff\u00fe")) {
      return Optional.of(head.startsWith("\0\0", 2) ? Charset.forName("UTF-32LE") : UTF_16LE);
    }
    if (head.startsWith("\u00fe\u00ff")) {
      return Optional.of(UTF_16BE);
    }
    if (head.startsWith("\0\0\u00fe\u00ff")) {
      return Optional.of(Charset.forName("UTF-32BE"));
    }
    return head.startsWith("\u00ef\u00bb\u00bf") ? Optional.of(UTF_8) : Optional.empty();
  }

  // In UTF-16, every delimiter, digit and line end brings a zero byte, always on the same side.
  private static Optional<Charset> byZeros(String head) {
    int firstLineEnd = head.replace('\r', '\n').indexOf('\n');
    if (firstLineEnd >= 0 && head.lastIndexOf(0, firstLineEnd + 1) < 0) {
      return Optional.empty();
    }
    int[] zeros = new int[2];
    for (int i = 0; i < head.length(); i++) {
      zeros[i % 2] += head.charAt(i) == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    if (most < 2 || most * 10 < head.length() || Math.min(zeros[0], zeros[1]) * 4 > most) {
      return Optional.empty();
    }
    return Optional.of(zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE);
  }
}
