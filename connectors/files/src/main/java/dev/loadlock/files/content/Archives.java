package dev.loadlock.files.content;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Opens compressed streams. A class of its own, so that other files load neither library. */
final class Archives {
  private Archives() {}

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
