package dev.loadlock.ports.source;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the files that a source deletes again before its run ends. */
public final class TemporaryFiles {
  private TemporaryFiles() {}

  /**
   * Opens a file that exists, to write it anew. An empty one is not truncated, since ext4 would
   * then write it to the disk as it is closed.
   */
  public static OutputStream overwrite(Path file) throws IOException {
    return Files.newOutputStream(file, Files.size(file) == 0 ? WRITE : TRUNCATE_EXISTING);
  }
}
