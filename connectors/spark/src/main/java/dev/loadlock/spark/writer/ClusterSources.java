package dev.loadlock.spark.writer;

import dev.loadlock.core.source.Source;
import dev.loadlock.files.FilesSource;
import dev.loadlock.spark.connect.Remote;
import dev.loadlock.spark.source.files.ClusterFiles;
import dev.loadlock.spark.source.tables.FetchedTable;
import dev.loadlock.sql.sharing.ShareableTable;

/** Chooses who reads a source. */
public final class ClusterSources {
  private ClusterSources() {}

  /** The source as the cluster reads it; itself if only Loadlock can. */
  public static Source of(Remote remote, Source source) {
    if (source instanceof FilesSource files) {
      return new ClusterFiles(remote, files);
    }
    return source instanceof ShareableTable table ? new FetchedTable(remote, table) : source;
  }
}
