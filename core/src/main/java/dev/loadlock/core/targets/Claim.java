package dev.loadlock.core.targets;

import dev.loadlock.core.commit.TableState;
import dev.loadlock.core.history.RunHistory;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** One loader's hold on one table. */
public interface Claim extends AutoCloseable {
  /** The table as its last commit left it. A table that is gone has no cursor and no files. */
  TableState state();

  /** The published runs that guards learn from, for a run on this date. */
  RunHistory past(Optional<String> sourceSystem, LocalDate date);

  /** Writes rows where no reader of the table sees or waits for them. */
  Stage stage(StageRequest request);

  /** No rows, if there is no such table. */
  TableSize size();

  StoredRows storedRows();

  KeptRows kept();

  /** What its commits could not clean up and a reader may notice, as sentences. */
  default List<String> leftovers() {
    return List.of();
  }

  @Override
  void close();
}
