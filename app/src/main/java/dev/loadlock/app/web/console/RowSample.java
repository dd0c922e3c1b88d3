package dev.loadlock.app.web.console;

import dev.loadlock.control.service.Inspection;
import dev.loadlock.core.review.Difference;
import dev.loadlock.core.target.Offenders;
import dev.loadlock.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of an inspection, as a table shows them.
 *
 * @param all how many there are of this kind
 */
public record RowSample(String title, long all, List<String> columns, List<List<Cell>> rows) {
  /** A value, empty for NULL, and the stored one that it would replace. */
  public record Cell(Optional<String> value, Optional<String> stored) {
    public boolean isChanged() {
      return !value.equals(stored);
    }
  }

  /** Each kind of row that the inspection has samples of. */
  public static List<RowSample> of(Inspection inspection) {
    List<RowSample> samples = new ArrayList<>();
    Offenders offenders = inspection.offenders();
    samples.add(
        plain("Offending rows", offenders.rows().size(), offenders.columns(), offenders.rows()));
    inspection
        .difference()
        .ifPresent(
            difference -> {
              Difference.Samples rows = difference.samples();
              samples.add(
                  plain("Removed rows", difference.removed(), rows.columns(), rows.removed()));
              samples.add(
                  new RowSample(
                      "Changed rows",
                      difference.changed(),
                      rows.columns(),
                      rows.changed().stream()
                          .map(row -> cells(row.after(), row.before()))
                          .toList()));
              samples.add(plain("Added rows", difference.added(), rows.columns(), rows.added()));
            });
    return samples.stream().filter(sample -> !sample.rows().isEmpty()).toList();
  }

  /** {@code 20 of 1,517}. */
  public String extent() {
    return (rows.size() < all ? rows.size() + " of " : "") + Words.number(all);
  }

  private static RowSample plain(
      String title, long all, List<String> columns, List<List<@Nullable String>> rows) {
    return new RowSample(title, all, columns, rows.stream().map(row -> cells(row, row)).toList());
  }

  private static List<Cell> cells(List<@Nullable String> row, List<@Nullable String> stored) {
    return IntStream.range(0, row.size())
        .mapToObj(
            i -> new Cell(Optional.ofNullable(row.get(i)), Optional.ofNullable(stored.get(i))))
        .toList();
  }
}
