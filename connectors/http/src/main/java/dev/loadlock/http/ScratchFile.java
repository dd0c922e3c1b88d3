package dev.loadlock.http;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.source.TemporaryFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary file that an answer is written to. Its faults are never taken for the network's. */
public final class ScratchFile implements AutoCloseable {
  private final Path folder;
  private final Path path;
  private final OutputStream output;

  public ScratchFile(Path folder) {
    this.folder = folder;
    try {
      path = Files.createTempFile(folder.toAbsolutePath(), "http-", ".spool");
      output = TemporaryFiles.overwrite(path);
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  public void write(byte[] bytes, int offset, int length) {
    try {
      output.write(bytes, offset, length);
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  /** Ends the writing, and returns the file. */
  public Path finish() {
    try {
      output.close();
      return path;
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  /** Deletes the file. */
  @Override
  public void close() {
    try (output) {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      // The folder is deleted with its attempt, and this must not fail a run that has published.
    }
  }

  static RunFailure cannotWrite(Path folder, IOException cause) {
    return new RunFailure(
        "The download could not be written in %s (%s). Make room there."
            .formatted(folder, Words.reason(cause)),
        cause);
  }
}
