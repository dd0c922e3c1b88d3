package dev.loadlock.files.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/** Tells whether text that is not UTF-8 may be taken for Windows-1252. */
final class ByteCensus {
  private static final int LONGEST_SAMPLE = 8 << 20;
  private static final int SHORTEST_FOREIGN_RUN = 3;
  private static final int FEWEST_FOREIGN_BYTES = 6;

  private long wellFormed;
  private long malformed;
  private long high;
  private long highInRuns;

  /** Samples the parts of the stream that are not ASCII. */
  ByteCensus(InputStream stream) throws IOException {
    while (high < LONGEST_SAMPLE) {
      byte[] block = stream.readNBytes(1 << 20);
      if (block.length == 0) {
        return;
      }
      count(block);
    }
  }

  /** Western text has an accent here and there; other scripts have whole words of high bytes. */
  boolean looksWestern() {
    boolean damagedUtf8 = wellFormed * 20 > malformed;
    boolean otherScript = highInRuns >= FEWEST_FOREIGN_BYTES && highInRuns * 2 > high;
    return !damagedUtf8 && !otherScript;
  }

  private void count(byte[] block) {
    int start = 0;
    for (int i = 0; i <= block.length; i++) {
      if (i < block.length && block[i] < 0) {
        continue;
      }
      int length = i - start;
      if (length > 0) {
        boolean utf8 = new String(block, start, length, UTF_8).indexOf('\ufffd') < 0;
        wellFormed += utf8 ? 1 : 0;
        malformed += utf8 ? 0 : 1;
        high += length;
        highInRuns += length >= SHORTEST_FOREIGN_RUN ? length : 0;
      }
      start = i + 1;
    }
  }
}
