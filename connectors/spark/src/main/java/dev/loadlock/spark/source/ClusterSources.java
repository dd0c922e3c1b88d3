package dev.loadlock.spark.source;

import dev.loadlock.core.source.Source;
import dev.loadlock.spark.connect.Remote;

/** Chooses who reads a source. */
public final class ClusterSources {
  private ClusterSources() {}

  /** The source as the cluster reads it; itself if only Loadlock can. */
  public static Source of(Remote remote, Source source) {
    return source;
  }
}
