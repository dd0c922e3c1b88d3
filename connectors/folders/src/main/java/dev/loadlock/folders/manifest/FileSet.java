package dev.loadlock.folders.manifest;

import dev.loadlock.core.table.Column;
import java.util.List;
import java.util.stream.Stream;

/**
 * Files that all have the same columns and format.
 *
 * @param columns empty if there is no such table
 */
public record FileSet(List<Column> columns, FileFormat format, List<DataFile> files) {
  public static final FileSet NONE = new FileSet(List.of(), FileFormat.PARQUET, List.of());

  public boolean exists() {
    return !columns.isEmpty();
  }

  public long rows() {
    return files.stream().mapToLong(DataFile::rows).sum();
  }

  /** Whether files with these columns and this format may join it. */
  public boolean isLike(List<Column> otherColumns, FileFormat otherFormat) {
    return columns.equals(otherColumns) && format == otherFormat;
  }

  public FileSet with(List<DataFile> others) {
    return new FileSet(columns, format, others);
  }

  public FileSet plus(FileSet later) {
    return with(Stream.concat(files.stream(), later.files.stream()).toList());
  }
}
