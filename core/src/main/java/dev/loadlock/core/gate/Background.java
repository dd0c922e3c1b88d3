package dev.loadlock.core.gate;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * What guards know of a run besides its counts.
 *
 * @param filled the columns that its source fills
 * @param absent the table's columns that its source lacks, and that are not excluded
 * @param keys among the run's measures, if {@code key_loss} is to be judged
 */
public record Background(
    String load,
    LocalDate date,
    List<String> filled,
    List<String> absent,
    Optional<Measure.LostKeys> keys,
    Past past) {
  /** For a run that only its counts can stop. */
  public static Background of(String load, LocalDate date, List<String> filled) {
    return new Background(load, date, filled, List.of(), Optional.empty(), Past.NONE);
  }
}
