package dev.loadlock.core.checkpoint;

import java.util.Optional;

/**
 * A file whose rows are in the table.
 *
 * @param digest of its unpacked content; empty if that was not taken
 * @param filter what was left out of it; empty if that is not known
 */
public record LoadedFile(String name, String stamp, String digest, Optional<ReadFilter> filter) {
  /** One of which nothing else is known. */
  public static LoadedFile of(String name, String stamp, String digest) {
    return new LoadedFile(name, stamp, digest, Optional.empty());
  }
}
