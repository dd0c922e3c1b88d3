package dev.loadlock.files.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.files.listing.Format;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.Limits;
import dev.loadlock.files.reading.Workspace;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file's bytes, unpacked if they are compressed. Compression is told by content, not by name. */
public final class Content {
  private static final int HEAD_BYTES = 1024;
  private static final Pattern WEB_PAGE =
      Pattern.compile("(?i)\\s*<(!doctype html|html[ >]|\\?xml )");
  private static final Pattern JSON = Pattern.compile("\\s*(\\{\\s*[\"}]|\\[\\s*[{\\]])");
  private static final Pattern JSON_RECORD =
      Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:");
  private static final Pattern OTHER_ARCHIVE =
      Pattern.compile(
          "(?s)BZh\\d1AY&SY|\u00fd7zXZ|7z\u00bc\u00af|Rar!\u001a|.{257}ustar[\\x00 ][0 ]");
  private static final Pattern ZSTD = Pattern.compile("\\(\u00b5/\u00fd|[P-_]\\*M\u0018");

  private enum Compression {
    NONE,
    GZIP,
    ZSTD
  }

  private final ListedFile file;
  private final Workspace workspace;
  private final Compression compression;
  private final String head;

  public Content(ListedFile file, Workspace workspace) {
    this.file = file;
    this.workspace = workspace;
    try (InputStream raw = file.open(0)) {
      String start = head(raw);
      this.compression =
          start.startsWith("\u001f\u008b")
              ? Compression.GZIP
              : ZSTD.matcher(start).lookingAt() ? Compression.ZSTD : Compression.NONE;
      if (compression != Compression.NONE) {
        try (InputStream unpacked = open()) {
          start = head(unpacked);
        }
      } else if (Format.isNamedCompressed(file.nameBelowPath())
          && !start.isEmpty()
          && start.length() < 4) {
        throw damaged(new EOFException());
      }
      this.head = start;
    } catch (IOException e) {
      throw ListedFile.unreadable(file.label(), e);
    }
  }

  public ListedFile file() {
    return file;
  }

  public boolean isEmpty() {
    return head.isEmpty();
  }

  public boolean isCompressed() {
    return compression != Compression.NONE;
  }

  /** The user's {@code setting} if any, else what a signature, the name or the first bytes say. */
  public Format format(@Nullable Format setting) {
    if (head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
      throw new RunFailure(
          file.label()
              + " is an old Excel file or a workbook with a password. Save it as xlsx without a"
              + " password, or as CSV.");
    }
    if (OTHER_ARCHIVE.matcher(head).lookingAt()) {
      throw new RunFailure(
          file.label()
              + " is an archive of a kind that is not read. Unpack it, or use gzip or zstd.");
    }
    if (WEB_PAGE.matcher(head).lookingAt()) {
      throw new RunFailure(
          file.label()
              + " holds HTML or XML, such as the error page of a failed download. Export it"
              + " again.");
    }
    if (head.startsWith("PK\u0003\u0004")) {
      return Format.XLSX;
    }
    if (setting != null) {
      return setting;
    }
    if (head.startsWith("PAR1\u0015")) {
      return Format.PARQUET;
    }
    // What remains of a byte-order mark or a wide encoding would hide the first bracket.
    String text = head.replaceAll("[\\x00\u00ef\u00bb\u00bf\u00fe\u00ff]", "");
    Optional<Format> named = Format.byName(file.nameBelowPath());
    if (named.filter(Format.CSV::isLike).isPresent() && JSON_RECORD.matcher(text).lookingAt()) {
      throw new RunFailure(
          file.label()
              + " holds JSON, such as the error reply of a failed download. Export it again, or set format.");
    }
    return named.orElse(
        head.startsWith("PAR1\0")
            ? Format.PARQUET
            : JSON.matcher(text).lookingAt() ? Format.JSON : Format.CSV);
  }

  /** A file that holds the unpacked bytes, for readers that must seek. */
  public Path seekable() {
    if (!isCompressed()) {
      return file.path();
    }
    try (InputStream unpacked = open()) {
      Path copy = workspace.temporaryFile();
      try (OutputStream output = Files.newOutputStream(copy)) {
        unpacked.transferTo(output);
      }
      return copy;
    } catch (IOException e) {
      throw workspace.cannotWrite(e);
    }
  }

  /** The first bytes, one character each. */
  String head() {
    return head;
  }

  InputStream open() throws IOException {
    InputStream raw = file.open(0);
    try {
      return switch (compression) {
        case NONE -> raw;
        case GZIP -> new Unpacked(Archives.gzip(raw));
        case ZSTD -> new Unpacked(Archives.zstd(raw));
      };
    } catch (IOException e) {
      raw.close();
      throw damaged(e);
    }
  }

  private static String head(InputStream stream) throws IOException {
    return new String(stream.readNBytes(HEAD_BYTES), ISO_8859_1);
  }

  private RunFailure damaged(IOException cause) {
    return new RunFailure(
        file.label()
            + " is cut off or damaged: it does not unpack to its end with the right checksum."
            + " Export or copy it again.",
        cause);
  }

  private final class Unpacked extends BlockStream {
    private long total;

    Unpacked(InputStream source) {
      super(source);
    }

    @Override
    protected int fill(InputStream from, byte[] buffer, int offset, int length) {
      workspace.cancellation().check();
      try {
        int count = from.read(buffer, offset, length);
        total += count;
        Limits.checkExpansion(file, total);
        return count;
      } catch (IOException e) {
        throw damaged(e);
      }
    }
  }
}
