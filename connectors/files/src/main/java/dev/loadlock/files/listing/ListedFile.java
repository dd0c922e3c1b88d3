package dev.loadlock.files.listing;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file as it was when it was listed. */
public final class ListedFile implements SourceFile {
  private final Path path;
  private final String name;
  private final String label;
  private final long size;
  private final Instant modified;
  private final String stamp;
  private @Nullable String digest;

  ListedFile(Path path, String name, String label) throws IOException {
    this.path = path;
    this.name = name;
    this.label = label;
    Map<String, Object> attributes = attributes(path);
    this.size = (Long) requireNonNull(attributes.get("size"));
    this.modified = ((FileTime) requireNonNull(attributes.get("lastModifiedTime"))).toInstant();
    this.stamp = stampOf(attributes);
  }

  public Path path() {
    return path;
  }

  /** How messages name it. */
  public String label() {
    return label;
  }

  public long size() {
    return size;
  }

  public Instant modified() {
    return modified;
  }

  /** The part of its path that follows the source's folder. */
  public String nameBelowPath() {
    return name;
  }

  @Override
  public String name() {
    return label;
  }

  @Override
  public boolean isBlank() {
    return size == 0;
  }

  @Override
  public String stamp() {
    return stamp;
  }

  @Override
  public synchronized String digest() {
    if (digest == null) {
      try (InputStream content = Files.newInputStream(path)) {
        MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
        byte[] buffer = new byte[1 << 16];
        for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
          sha256.update(buffer, 0, count);
        }
        verifyUnchanged();
        digest = HexFormat.of().formatHex(sha256.digest());
      } catch (IOException e) {
        verifyUnchanged();
        throw unreadable(label, e);
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("Every Java runtime has SHA-256", e);
      }
    }
    return digest;
  }

  /** Fails, as worth a retry, if the file is no longer as it was listed. */
  public void verifyUnchanged() {
    try {
      if (stamp.equals(stampOf(attributes(path)))) {
        return;
      }
    } catch (NoSuchFileException e) {
      throw RunFailure.retryable(
          label + " was removed while it was being read. Run the load again.");
    } catch (IOException e) {
      throw unreadable(label, e);
    }
    throw RunFailure.retryable(
        label + " changed while it was being read. Run the load again once it is complete.");
  }

  /** A failure to read a file or a folder at all. */
  public static RunFailure unreadable(String label, IOException cause) {
    String reason =
        cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
    return new RunFailure(
        label + " cannot be read (" + reason + "). Check that this user may read it.", cause);
  }

  // The change time also moves when a copy preserves the modification time.
  private static Map<String, Object> attributes(Path path) throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    return Files.readAttributes(
        path, unix ? "unix:size,lastModifiedTime,ctime" : "size,lastModifiedTime");
  }

  private static String stampOf(Map<String, Object> attributes) {
    return attributes.get("size")
        + "/"
        + attributes.get("lastModifiedTime")
        + "/"
        + attributes.getOrDefault("ctime", "");
  }
}
