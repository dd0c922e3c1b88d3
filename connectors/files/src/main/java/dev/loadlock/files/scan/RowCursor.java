package dev.loadlock.files.scan;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Steps through rows. Anything that would lose or shift a value is thrown as a failure. */
public interface RowCursor extends Closeable {
  /** The next row, valid until the next call, or null at the end. */
  @Nullable Row next() throws IOException;

  /** Such as {@code exports/prices.csv, line 3}. */
  String place(long line);

  /** False only if much that is not blank follows the last row, so that it is in no footer. */
  default boolean mayBeNearEnd() {
    return true;
  }

  /** Starts at the first row again, each time it is asked. */
  @FunctionalInterface
  interface Opener {
    RowCursor open() throws IOException;
  }
}
