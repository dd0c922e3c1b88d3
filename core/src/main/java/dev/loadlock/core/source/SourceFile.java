package dev.loadlock.core.source;

/** One file of a source, as it was when it was listed. */
public interface SourceFile {
  /** Identifies it among the source's files, also after the project has moved. */
  String name();

  /** Cheap to get, and different whenever the content may have changed. */
  String stamp();

  /** A digest of the content. Reads the file, once. */
  String digest();
}
