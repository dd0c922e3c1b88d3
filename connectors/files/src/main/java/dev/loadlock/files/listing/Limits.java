package dev.loadlock.files.listing;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;

/** The most that a file may hold. Each is far above real files, and keeps memory bounded. */
public final class Limits {
  public static final int COLUMNS = 16_384;
  public static final int FIELD_BYTES = 32 << 20;
  public static final int ROW_BYTES = 64 << 20;
  public static final int JSON_DEPTH = 200;
  public static final int SHARED_STRING_BYTES = 128 << 20;
  public static final int XLS_BYTES = 64 << 20;
  public static final int FILES_IN_ARCHIVE = 100_000;

  private static final long FREE_EXPANSION_BYTES = 256L << 20;
  private static final int EXPANSION_RATIO = 250;

  private Limits() {}

  public static RunFailure tooManyColumns(String place) {
    return new RunFailure(
        place
            + " has more than "
            + Words.count(COLUMNS, "column")
            + ", which is the limit. Check the format settings, or export fewer columns.");
  }

  public static RunFailure tooLong(String place) {
    return new RunFailure(
        place
            + " has a field of more than "
            + (FIELD_BYTES >> 20)
            + " MB or a row of more than "
            + (ROW_BYTES >> 20)
            + " MB, which are the limits. Look for a quote that is never closed, or leave the"
            + " value out of the export.");
  }

  /** The most that an archive of this size may unpack to. */
  public static long mostUnpacked(long packedBytes) {
    return Math.max(FREE_EXPANSION_BYTES, (packedBytes + 1) * EXPANSION_RATIO - 1);
  }

  /** Fails once an archive has unpacked to more than its size allows. */
  public static void checkExpansion(ListedFile archive, long unpacked) {
    if (unpacked > mostUnpacked(archive.packedSize())) {
      throw new RunFailure(
          archive.label()
              + " unpacks to more than "
              + (FREE_EXPANSION_BYTES >> 20)
              + " MB and more than "
              + EXPANSION_RATIO
              + " times its size, which is the limit. If it is genuine, load it as an"
              + " uncompressed file.");
    }
  }
}
