package dev.loadlock.bench;

import java.util.Optional;

/** One comparison. Each side readies its target, then runs one timed process. */
interface Case extends AutoCloseable {
  /** Makes the data, once. */
  void prepare() throws Exception;

  Timing baseline() throws Exception;

  Timing loadlock() throws Exception;

  /** Fails unless the table that Loadlock loaded has the source's checksum. */
  void verify() throws Exception;

  /** A figure besides time and memory, once the rounds are over. */
  default Optional<String> remark() {
    return Optional.empty();
  }

  /** Stops a server that only this case uses. */
  @Override
  default void close() {}
}
