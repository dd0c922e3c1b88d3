package dev.loadlock.spark.source.files.executor;

import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.listing.ObjectFile;
import java.io.Serializable;
import java.net.URI;

/** Where an executor finds a listed file, and how it knows that it is the same one. */
public sealed interface Address extends Serializable permits DiskAddress, BucketAddress {
  static Address of(ListedFile file) {
    return file instanceof ObjectFile object ? BucketAddress.of(object) : DiskAddress.of(file);
  }

  /** As Spark's own readers spell it. */
  URI uri();

  /** The part of its path that follows the source's folder. */
  String name();

  long size();

  /** The file as this process sees it. Throws {@link OutOfReach} if that is none, or another. */
  ListedFile find();
}
