package dev.loadlock.spark.source.files;

import dev.loadlock.core.table.Heading;
import dev.loadlock.core.text.Words;
import dev.loadlock.files.listing.ListedFile;
import dev.loadlock.files.reading.FileTable;
import dev.loadlock.spark.source.files.executor.Address;
import dev.loadlock.spark.source.files.executor.Answer;
import dev.loadlock.spark.source.files.executor.OutOfReach;
import dev.loadlock.spark.source.files.executor.ParquetElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A Parquet file whose footer an executor has read, and all of whose columns Spark reads exactly.
 */
record ParquetTable(ListedFile file, Address address, long rows, List<Field> fields)
    implements FileTable {
  /** A top-level column: its own element, then those inside it. */
  record Field(List<ParquetElement> elements) {
    ParquetElement top() {
      return elements.get(0);
    }

    boolean isNested() {
      return top().children() > 0 || top().repeated();
    }
  }

  /** Throws {@link OutOfReach} if Spark would refuse or misread a column. */
  static ParquetTable of(ListedFile file, Address address, Answer.Footer footer) {
    List<Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>(Set.of("", "_metadata", "_tmp_metadata_row_index"));
    List<ParquetElement> schema = footer.schema();
    int end = 0;
    while (end < schema.size()) {
      int start = end;
      for (int owed = 1; owed > 0 && end < schema.size(); end++) {
        owed += schema.get(end).children() - 1;
      }
      Field field = new Field(schema.subList(start, end));
      String column = "the column " + Words.excerpt(field.top().name()) + " of " + file.label();
      if (!names.add(field.top().name().toLowerCase(Locale.ROOT))) {
        throw new OutOfReach("Spark cannot tell " + column + " from another by its name");
      }
      field
          .elements()
          .forEach(element -> check(element, field.isNested(), footer.bySpark(), column));
      fields.add(field);
    }
    return new ParquetTable(file, address, footer.rows(), fields);
  }

  private static void check(
      ParquetElement element, boolean nested, boolean bySpark, String column) {
    if (element.type().equals("INT96") && !bySpark) {
      throw new OutOfReach(column + " has INT96 timestamps, whose nanoseconds Spark would drop");
    }
    boolean isReadable =
        element.children() > 0
            ? element.type().matches("GROUP( LIST| MAP)?")
            : ParquetColumn.of("", element)
                .filter(leaf -> !nested || leaf.isOrdinary())
                .isPresent();
    if (!isReadable) {
      throw new OutOfReach(
          column + " has the Parquet type " + element.type() + ", which Spark does not read");
    }
  }

  @Override
  public List<Heading> headings() {
    return Heading.of(fields.stream().map(field -> field.top().name()).toList());
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }
}
