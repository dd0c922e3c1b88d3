package dev.loadlock.spark.iceberg;

import dev.loadlock.core.table.Column;
import java.util.List;

/**
 * A table as its readers see it at one moment.
 *
 * @param columns none if there is no such table
 * @param snapshot the id of main's; empty if there is none
 */
public record TableSnapshot(List<Column> columns, String snapshot) {
  public static final TableSnapshot ABSENT = new TableSnapshot(List.of(), "");

  public boolean exists() {
    return !columns.isEmpty();
  }
}
