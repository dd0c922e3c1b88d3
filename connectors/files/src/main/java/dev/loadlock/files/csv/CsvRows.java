package dev.loadlock.files.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.content.EightBytes;
import dev.loadlock.files.listing.Limits;
import dev.loadlock.files.scan.PlainCsv;
import dev.loadlock.files.scan.Row;
import dev.loadlock.files.scan.RowCursor;
import dev.loadlock.files.typing.CellKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits UTF-8 into rows and fields, in place. It is written by hand because it must see every byte
 * of a file in a fraction of the time that the engine takes to load it.
 */
final class CsvRows implements RowCursor {
  private static final int NO_QUOTE = 0x100;
  private static final int INCOMPLETE = -1;
  private static final int ABOVE_LINE_BREAKS = '\r' + 1;
  private static final byte[] ZERO_FILL = new byte[8];

  /** The reader stays this far ahead of a row, so it knows when a footer may be near. */
  private static final int LOOKAHEAD_BYTES = 16 << 10;

  private static final int BLANK_RUN_BYTES = 1 << 10;

  private final InputStream input;
  private final String label;
  private final CsvDialect dialect;
  private final byte[] delimiter;
  private final int quote;
  private final long delimiters;
  private final long quotes;
  private final boolean[] endsBareRun = new boolean[256];
  private final boolean[] endsQuotedRun = new boolean[256];
  private final Row row = new Row();
  private final BitSet escaped = new BitSet();
  private final Set<String> lineEnds = new HashSet<>();

  // A line feed always follows the last byte, so that the inner loops need no other test.
  private byte[] buffer = new byte[1 << 16];
  private ByteBuffer words = EightBytes.of(buffer);
  private int position;
  private int limit;
  private boolean ended;
  private boolean blanksAhead;
  private long line = 1;
  private int breaksInRow;
  private String lastLineEnd = "";
  private boolean plain = true;
  private boolean multiline;
  private boolean startsQuoted;
  private boolean startsMultiline;

  CsvRows(InputStream input, String label, CsvDialect dialect) {
    this.input = input;
    this.label = label;
    this.dialect = dialect;
    this.delimiter = dialect.delimiter().getBytes(UTF_8);
    this.quote = dialect.quote().isEmpty() ? NO_QUOTE : dialect.quote().charAt(0);
    delimiters = EightBytes.repeated(delimiter[0]);
    quotes = EightBytes.repeated(quote);
    for (boolean[] stops : List.of(endsBareRun, endsQuotedRun)) {
      stops['\n'] = true;
      stops['\r'] = true;
      if (quote != NO_QUOTE) {
        stops[quote] = true;
      }
    }
    endsBareRun[delimiter[0] & 0xff] = true;
    endsQuotedRun['\\'] = dialect.escape() == CsvDialect.Escape.BACKSLASH;
  }

  @Override
  public @Nullable Row next() throws IOException {
    while (position < limit || !ended) {
      boolean skipped = line <= dialect.skipLines();
      int end =
          !ended && limit - position < LOOKAHEAD_BYTES
              ? INCOMPLETE
              : skipped ? skipLine() : parseRow();
      if (end == INCOMPLETE) {
        fill();
        continue;
      }
      if (end - position > PlainCsv.ORDINARY_ROW_BYTES && !skipped) {
        checkLongRow(end - position);
      }
      if (line == 1 && !skipped) {
        startsQuoted = row.kind(0) == CellKind.QUOTED;
        startsMultiline = breaksInRow > 0;
      }
      position = end;
      line += 1 + breaksInRow;
      if (!skipped) {
        if (!escaped.isEmpty()) {
          escaped.stream().forEach(this::unescape);
        }
        return row;
      }
    }
    return null;
  }

  @Override
  public String place(long line) {
    return label + ", line " + line;
  }

  @Override
  public boolean mayBeNearEnd() {
    return ended || blanksAhead;
  }

  /** Whether the last row has a line break inside quotes. */
  boolean spansLines() {
    return breaksInRow > 0;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }

  /** Whether the rows so far are unambiguous under RFC 4180. */
  boolean isPlain() {
    return plain;
  }

  long linesRead() {
    return line - 1;
  }

  boolean isMultiline() {
    return multiline;
  }

  /** Whether the first field stands in quotes. */
  boolean startsQuoted() {
    return startsQuoted;
  }

  /** Whether the first row has a line break inside quotes. */
  boolean startsMultiline() {
    return startsMultiline;
  }

  Set<String> lineEnds() {
    return lineEnds;
  }

  private int skipLine() {
    int i = position;
    while (buffer[i] != '\n' && buffer[i] != '\r') {
      i++;
    }
    return afterLineEnd(i);
  }

  // The parse methods return where they stopped, or INCOMPLETE if the row needs more input.
  private int parseRow() {
    byte[] bytes = buffer;
    row.begin(line, bytes);
    escaped.clear();
    breaksInRow = 0;
    int i = position;
    while (true) {
      i = bytes[i] == quote ? parseQuoted(i + 1) : parseBare(i);
      if (i == INCOMPLETE) {
        return INCOMPLETE;
      }
      if (bytes[i] == '\n' || bytes[i] == '\r') {
        return afterLineEnd(i);
      }
      if (row.width() == Limits.COLUMNS) {
        throw Limits.tooManyColumns(place(line));
      }
      i += delimiter.length;
      if (dialect.spaced() && bytes[i] == ' ') {
        i++;
      }
    }
  }

  private int parseBare(int start) {
    byte[] bytes = buffer;
    boolean[] stops = endsBareRun;
    int i = start;
    while (true) {
      i = EightBytes.skip(words, i, delimiters, quotes, ABOVE_LINE_BREAKS);
      while (!stops[bytes[i] & 0xff]) {
        i++;
      }
      if (endsField(i)) {
        row.add(i == start ? CellKind.NULL : CellKind.BARE, start, i);
        return i;
      }
      // RFC 4180 has no quote in a bare field, and the engine may take it for an opening one.
      plain = false;
      i++;
    }
  }

  private int parseQuoted(int start) {
    byte[] bytes = buffer;
    boolean[] stops = endsQuotedRun;
    long opened = line + breaksInRow;
    int i = start;
    while (true) {
      i = EightBytes.skip(words, i, EightBytes.BACKSLASHES, quotes, ABOVE_LINE_BREAKS);
      while (!stops[bytes[i] & 0xff]) {
        i++;
      }
      if (i == limit) {
        return ended ? unclosed(opened) : INCOMPLETE;
      }
      byte unit = bytes[i];
      byte following = bytes[i + 1];
      if (unit == '\n' || unit == '\r') {
        multiline = true;
        breaksInRow += unit == '\r' && following == '\n' ? 0 : 1;
        i++;
      } else if (following == quote || (unit == '\\' && following == '\\')) {
        escaped.set(row.width());
        i += 2;
      } else if (unit == quote) {
        row.add(CellKind.QUOTED, start, i);
        return afterClosingQuote(start, i + 1);
      } else {
        i++;
      }
    }
  }

  private int afterClosingQuote(int start, int after) {
    int i = after;
    while (!endsField(i)) {
      if (i + delimiter.length > limit && !ended) {
        return INCOMPLETE;
      }
      if (buffer[i] != ' ' && buffer[i] != 0x1a) {
        String field = new String(buffer, start, after - start, ISO_8859_1);
        throw new StrayQuote(place(line + breaksInRow), field.contains("\\" + dialect.quote()));
      }
      plain = false;
      i++;
    }
    return i;
  }

  private boolean endsField(int i) {
    byte unit = buffer[i];
    if (unit != delimiter[0]) {
      return unit == '\n' || unit == '\r';
    }
    int end = i + delimiter.length;
    return delimiter.length == 1
        || (end <= limit && Arrays.equals(buffer, i, end, delimiter, 0, delimiter.length));
  }

  private int afterLineEnd(int i) {
    if (i == limit) {
      return ended ? endOfLastRow() : INCOMPLETE;
    }
    String lineEnd = "\n";
    if (buffer[i] == '\r') {
      if (i + 1 == limit && !ended) {
        return INCOMPLETE;
      }
      lineEnd = i + 1 < limit && buffer[i + 1] == '\n' ? "\r\n" : "\r";
    }
    if (!lineEnd.equals(lastLineEnd)) {
      lastLineEnd = lineEnd;
      lineEnds.add(lineEnd);
    }
    return i + lineEnd.length();
  }

  // A file whose writer crashed may have its full size, with zeros in place of the rest.
  private int endOfLastRow() {
    int start = limit - ZERO_FILL.length;
    if (start >= position && Arrays.equals(buffer, start, limit, ZERO_FILL, 0, ZERO_FILL.length)) {
      throw new RunFailure(
          place(line)
              + " ends in NUL bytes, so the file was not written to its end. Export it again.");
    }
    return limit;
  }

  private int unclosed(long opened) {
    throw new RunFailure(
        place(opened)
            + " opens a quote that is never closed. If the file is cut off, export it again; if"
            + " it does not use quoting, set csv.quote = \"\".");
  }

  private void unescape(int cell) {
    int written = row.start(cell);
    int end = row.end(cell);
    int i = written;
    while (i < end) {
      boolean pair =
          buffer[i] == quote
              || (buffer[i] == '\\'
                  && dialect.escape() == CsvDialect.Escape.BACKSLASH
                  && (buffer[i + 1] == quote || buffer[i + 1] == '\\'));
      i += pair ? 1 : 0;
      buffer[written++] = buffer[i++];
    }
    row.setEnd(cell, written);
  }

  private void checkLongRow(int length) {
    plain = false;
    if (length > Limits.ROW_BYTES
        || IntStream.range(0, row.width())
            .anyMatch(cell -> row.end(cell) - row.start(cell) > Limits.FIELD_BYTES)) {
      throw Limits.tooLong(place(line));
    }
  }

  private void fill() throws IOException {
    int kept = limit - position;
    if (kept > Limits.ROW_BYTES) {
      throw Limits.tooLong(place(line));
    }
    byte[] target =
        kept > buffer.length / 2 && buffer.length <= Limits.ROW_BYTES
            ? new byte[Math.min(2 * buffer.length, Limits.ROW_BYTES) + 2]
            : buffer;
    System.arraycopy(buffer, position, target, 0, kept);
    buffer = target;
    words = EightBytes.of(buffer);
    position = 0;
    int room = buffer.length - 1 - kept;
    int count = input.readNBytes(buffer, kept, room);
    ended = count < room;
    limit = kept + count;
    buffer[limit] = '\n';
    // A spreadsheet may write thousands of empty rows after the last one.
    int last = limit - 1;
    while (last >= 0
        && last > limit - BLANK_RUN_BYTES
        && (endsBareRun[buffer[last] & 0xff] || buffer[last] == ' ')) {
      last--;
    }
    blanksAhead = last <= limit - BLANK_RUN_BYTES;
  }
}
