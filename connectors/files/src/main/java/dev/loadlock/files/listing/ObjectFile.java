package dev.loadlock.files.listing;

import static java.util.Objects.requireNonNull;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.ports.source.ObjectStore;
import dev.loadlock.ports.source.StoredObject;
import dev.loadlock.ports.source.TemporaryFiles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file in a bucket or on a server, which is read from a downloaded copy. */
public final class ObjectFile extends ListedFile {
  private final ObjectStore store;
  private final StoredObject object;
  private final Cancellation cancellation;
  private volatile @Nullable Path copy;
  private Optional<String> unfinished = Optional.empty();
  private boolean isWatched;

  ObjectFile(ObjectStore store, StoredObject object, String name, Cancellation cancellation) {
    super(name, store.url(object.key()), object.size(), object.modified(), stampOf(object));
    this.store = store;
    this.object = object;
    this.cancellation = cancellation;
  }

  public static List<ObjectFile> among(List<ListedFile> files) {
    return files.stream().filter(ObjectFile.class::isInstance).map(ObjectFile.class::cast).toList();
  }

  /** Asks the store whether this version is still there, for a reader that makes no copy. */
  public boolean isStillStored() {
    return store
        .find(object.key(), cancellation)
        .filter(now -> stampOf(now).equals(stamp()))
        .isPresent();
  }

  public ObjectStore store() {
    return store;
  }

  public StoredObject object() {
    return object;
  }

  void markUnfinished(String evidence) {
    unfinished = Optional.of(evidence);
  }

  @Override
  public Optional<String> unfinished() {
    return unfinished;
  }

  /** Makes {@link #verifyUnchanged} ask the store, in case an upload had only paused. */
  void watchUntilStaged() {
    isWatched = true;
  }

  @Override
  public boolean wasWrittenAt(String earlierStamp) {
    return store.keepsTimeOnMove() && earlierStamp.equals(stamp());
  }

  /** Downloads into an empty file, which becomes its {@link #path} and is returned. */
  public Path download(Path empty) throws IOException {
    if (!isBlank()) {
      store.fetch(
          object,
          cancellation,
          content -> {
            try (OutputStream output = TemporaryFiles.overwrite(empty)) {
              return content.transferTo(output);
            }
          });
    }
    copy = empty;
    return empty;
  }

  @Override
  public Path path() {
    return requireNonNull(copy, "It has not been downloaded");
  }

  @Override
  protected boolean isAtHand() {
    return copy != null;
  }

  @Override
  public void verifyUnchanged() {
    // The download was checked at its end, and nobody else writes the copy. A file that has gone
    // since is no matter: some servers move away what has been fetched.
    if (isWatched
        && copy != null
        && store
            .find(object.key(), cancellation)
            .filter(now -> !stampOf(now).equals(stamp()))
            .isPresent()) {
      throw changed();
    }
  }

  private static String stampOf(StoredObject object) {
    return object.size() + "/" + object.etag().replace("\"", "");
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  // An ETag is no digest: encryption or a multipart upload changes it for equal content.
  @Override
  protected <T> T read(ObjectStore.Receiver<T> receiver) throws IOException {
    if (copy != null) {
      return super.read(receiver);
    }
    return store.fetch(
        object,
        cancellation,
        content -> {
          // The store checks that every byte has arrived, so the receiver must not end the stream.
          T result =
              receiver.receive(
                  new FilterInputStream(content) {
                    @Override
                    public void close() {}
                  });
          content.transferTo(OutputStream.nullOutputStream());
          return result;
        });
  }
}
