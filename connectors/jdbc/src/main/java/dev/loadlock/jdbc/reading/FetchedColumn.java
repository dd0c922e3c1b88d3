package dev.loadlock.jdbc.reading;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.text.Words;
import java.util.Optional;

/** A column, and the type in which it leaves its database. */
public record FetchedColumn(JdbcField field, ColumnType type) {
  /**
   * The failure for a value that the type does not hold.
   *
   * @param isBytes whether the value is bytes that are no text
   */
  public RunFailure unfit(JdbcSnapshot rows, Optional<String> value, boolean isBytes) {
    String remedy =
        isBytes || field.remedy().isEmpty()
            ? "Fix the value, or set the column's type to \""
                + (isBytes ? "binary" : "text")
                + "\" in columns."
            : field.remedy();
    if (type.equals(ColumnType.TEXT) && !isBytes) {
      remedy = "It is not valid Unicode. Fix the value, or list the column in exclude_columns.";
    }
    return new RunFailure(
        "%s, column %s: %s is no %s. %s"
            .formatted(
                rows.name(),
                Words.printable(field.name()),
                value
                    .filter(any -> rows.request().showValues())
                    .map(text -> "the value \"" + Words.excerpt(text) + '"')
                    .orElse("a value"),
                type,
                remedy));
  }
}
