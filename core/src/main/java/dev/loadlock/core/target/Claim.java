package dev.loadlock.core.target;

/** One loader's hold on one table. */
public interface Claim extends AutoCloseable {
  /** The table as its last commit left it. A table that is gone has no cursor and no files. */
  TableState state();

  /** Writes rows where no reader of the table sees or waits for them. */
  Stage stage(StageRequest request);

  @Override
  void close();
}
