package dev.loadlock.files.listing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary copy of what a compressed file or an archive holds. */
public final class UnpackedFile extends ListedFile {
  private final ListedFile origin;
  private final Path path;

  public UnpackedFile(ListedFile origin, String name, String label, Path path) throws IOException {
    super(name, label, Files.size(path), origin.modified(), origin.stamp());
    this.origin = origin;
    this.path = path;
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public long packedSize() {
    return origin.packedSize();
  }

  @Override
  public void verifyUnchanged() {
    origin.verifyUnchanged();
  }
}
