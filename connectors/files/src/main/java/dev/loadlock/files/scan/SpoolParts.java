package dev.loadlock.files.scan;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.source.TemporaryFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The files of a spool whose rows may gain columns. A row that is wider than its file starts
 * another.
 */
public final class SpoolParts {
  /** One file, all of whose rows have this many columns. */
  public record Part(Path path, int width) {}

  /** Creates an empty file. */
  @FunctionalInterface
  public interface Creator {
    Path create() throws IOException;
  }

  private final Creator creator;
  private final Function<IOException, RunFailure> cannotWrite;
  private final SpoolWriter out;
  private final List<Part> parts = new ArrayList<>();
  private @Nullable OutputStream file;
  private int width = -1;

  public SpoolParts(Creator creator, Function<IOException, RunFailure> cannotWrite) {
    this.creator = creator;
    this.cannotWrite = cannotWrite;
    out = new SpoolWriter(cannotWrite);
  }

  public SpoolWriter out() {
    return out;
  }

  public List<Part> parts() {
    return parts;
  }

  /** Makes room for a row of so many columns, and returns how many it must be padded to. */
  public int fit(int columns) {
    if (columns > width) {
      finish();
      // Spare columns keep the files few when new keys keep coming.
      width = Math.max(columns, width + width / 2);
      try {
        Path path = creator.create();
        parts.add(new Part(path, width));
        file = TemporaryFiles.overwrite(path);
        out.writeTo(file);
      } catch (IOException e) {
        throw cannotWrite.apply(e);
      }
    }
    return width;
  }

  public void finish() {
    out.flush();
    try (OutputStream finished = file) {
      file = null;
    } catch (IOException e) {
      throw cannotWrite.apply(e);
    }
  }

  public void delete() {
    try (OutputStream abandoned = file) {
      file = null;
    } catch (IOException e) {
      // Its rows are not wanted any more.
    }
    // A file that cannot be deleted must not fail a run that has published.
    parts.removeIf(part -> part.path().toFile().delete());
  }
}
