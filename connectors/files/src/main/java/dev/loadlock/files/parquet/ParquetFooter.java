package dev.loadlock.files.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.listing.ListedFile;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The end of a Parquet file, held against its pages. Neither engine verifies their checksums. The
 * numbers are those of {@code parquet.thrift}.
 *
 * @param metadata without the row groups
 * @param rows those of the row groups. Some writers leave the footer's own count too low
 */
public record ParquetFooter(Thrift metadata, long rows) {
  private static final String MAGIC = "PAR1";
  private static final int TRAILER_BYTES = 8;
  private static final int ROWS = 3;
  private static final int ROW_GROUPS = 4;
  private static final int COLUMNS = 1;
  private static final int CHUNK_METADATA = 3;
  private static final int CHUNK_BYTES = 7;
  private static final int FIRST_DATA_PAGE = 9;
  private static final int DICTIONARY_PAGE = 11;
  private static final int PAGE_BYTES = 3;
  private static final int PAGE_CHECKSUM = 4;

  /** The pages of one column in one row group. */
  private record Chunk(long start, long bytes) {
    static Chunk of(Thrift metadata) {
      long data = metadata.number(FIRST_DATA_PAGE, 0);
      long dictionary = metadata.number(DICTIONARY_PAGE, 0);
      return new Chunk(
          dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data,
          metadata.number(CHUNK_BYTES, 0));
    }
  }

  public static ParquetFooter verified(ListedFile file, Cancellation cancellation) {
    try {
      List<Chunk> chunks = new ArrayList<>();
      List<Long> counts = new ArrayList<>();
      Thrift metadata =
          read(
              file,
              group -> {
                counts.add(group.number(ROWS, -1));
                group.structs(COLUMNS).stream()
                    .map(column -> Chunk.of(column.struct(CHUNK_METADATA)))
                    .filter(chunk -> chunk.start() > 0 && chunk.bytes() > 0)
                    .forEach(chunks::add);
              });
      long rows = counts.stream().mapToLong(count -> count).sum();
      if (metadata.number(ROWS, -1) < 0 || counts.stream().anyMatch(count -> count < 0)) {
        throw new EOFException();
      }
      if (rows < metadata.number(ROWS, 0)) {
        throw new RunFailure(
            "%s is damaged: its footer speaks of %s, but its row groups have %s. Export or copy it again."
                .formatted(
                    file.label(),
                    Words.count(metadata.number(ROWS, 0), "row"),
                    Words.number(rows)));
      }
      chunks.sort(Comparator.comparingLong(Chunk::start));
      verifyPages(file, chunks, cancellation);
      return new ParquetFooter(metadata, rows);
    } catch (EOFException e) {
      throw file.brokenParquet("");
    } catch (IOException e) {
      throw ListedFile.unreadable(file.label(), e);
    }
  }

  private static Thrift read(ListedFile file, Consumer<Thrift> rowGroups) throws IOException {
    byte[] trailer = new byte[TRAILER_BYTES];
    try (DataInputStream end =
        new DataInputStream(file.open(Math.max(0, file.size() - TRAILER_BYTES)))) {
      end.readFully(trailer);
    }
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    long start = file.size() - TRAILER_BYTES - length;
    if (!new String(trailer, ISO_8859_1).endsWith(MAGIC) || length <= 0 || start < MAGIC.length()) {
      throw new EOFException();
    }
    try (DataInputStream input = new DataInputStream(new BufferedInputStream(file.open(start)))) {
      return Thrift.read(input, ROW_GROUPS, rowGroups);
    }
  }

  private static void verifyPages(ListedFile file, List<Chunk> chunks, Cancellation cancellation)
      throws IOException {
    byte[] buffer = new byte[1 << 16];
    try (BoundedInputStream counted =
        BoundedInputStream.builder().setInputStream(new BufferedInputStream(file.open(0))).get()) {
      DataInputStream input = new DataInputStream(counted);
      boolean hasChecksums = false;
      for (Chunk chunk : chunks) {
        input.skipNBytes(chunk.start() - counted.getCount());
        while (counted.getCount() - chunk.start() < chunk.bytes()) {
          cancellation.check();
          Thrift page = Thrift.read(input);
          hasChecksums |= page.has(PAGE_CHECKSUM);
          // A writer gives checksums to all pages or to none.
          if (!hasChecksums) {
            return;
          }
          int found = checksum(input, page.number(PAGE_BYTES, 0), buffer);
          if (found != (int) page.number(PAGE_CHECKSUM, found)) {
            throw new RunFailure(
                file.label()
                    + " is damaged: a page does not have the checksum that it was written with. Export or copy it again.");
          }
        }
      }
    }
  }

  private static int checksum(DataInputStream input, long bytes, byte[] buffer) throws IOException {
    CRC32 checksum = new CRC32();
    for (long left = bytes; left > 0; left -= buffer.length) {
      int count = (int) Math.min(left, buffer.length);
      input.readFully(buffer, 0, count);
      checksum.update(buffer, 0, count);
    }
    return (int) checksum.getValue();
  }
}
