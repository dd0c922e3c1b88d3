package dev.loadlock.files.listing;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How a file is packed. It is told by content, not by name. */
public enum Compression {
  NONE,
  GZIP,
  ZSTD;

  private static final int SIGNATURE_BYTES = 4;
  private static final Pattern ZSTD_FRAME = Pattern.compile("\\(\u00b5/\u00fd|[P-_]\\*M\u0018");

  /** {@code start} has a character for each of the first bytes. */
  public static Compression of(String start) {
    if (start.startsWith("\u001f\u008b")) {
      return GZIP;
    }
    return ZSTD_FRAME.matcher(start).lookingAt() ? ZSTD : NONE;
  }

  /** Of a stream that is left as it was. */
  static Compression of(BufferedInputStream content) throws IOException {
    content.mark(SIGNATURE_BYTES);
    String start = new String(content.readNBytes(SIGNATURE_BYTES), StandardCharsets.ISO_8859_1);
    content.reset();
    return of(start);
  }

  public InputStream unpack(InputStream packed) throws IOException {
    return switch (this) {
      case NONE -> packed;
      case GZIP -> Libraries.gzip(packed);
      case ZSTD -> Libraries.zstd(packed);
    };
  }

  /** A class of its own, so that other files load neither library. */
  private static final class Libraries {
    static InputStream gzip(InputStream packed) throws IOException {
      return GzipCompressorInputStream.builder()
          .setInputStream(new BufferedInputStream(packed, 1 << 16))
          .setDecompressConcatenated(true)
          .get();
    }

    static InputStream zstd(InputStream packed) throws IOException {
      return new ZstdInputStreamNoFinalizer(packed);
    }
  }
}
