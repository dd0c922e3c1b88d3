package dev.loadlock.files.parquet;

import dev.loadlock.core.table.Heading;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.FileTable;
import java.nio.file.Path;
import java.util.List;

/**
 * What a Parquet file's footer says.
 *
 * @param path where its uncompressed bytes are
 * @param signature the whole schema; files that agree in it can be read by one table function
 */
public record ParquetFile(
    ListedFile file, Path path, long rows, List<Field> fields, String signature)
    implements FileTable {
  /**
   * A top-level column.
   *
   * @param int96 whether it is a timestamp in the old form, whose unit and range are not declared
   * @param overlong whether it holds decimals that the engine would read as rounded doubles
   */
  record Field(String name, boolean int96, boolean overlong) {}

  @Override
  public List<Heading> headings() {
    return Heading.of(fields.stream().map(Field::name).toList());
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }
}
