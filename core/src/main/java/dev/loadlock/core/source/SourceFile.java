package dev.loadlock.core.source;

/** One file of a source, as it was when it was listed. */
public interface SourceFile {
  /** Its path, from the project's folder if it is inside that, so that the project can move. */
  String name();

  /** Whether it has no bytes, as one has that is still to be written. */
  default boolean isBlank() {
    return false;
  }

  /** Cheap to get, and different whenever the content may have changed. */
  String stamp();

  /** A digest of the content. Reads the file, once; a remote one from an open survey's copy. */
  String digest();
}
