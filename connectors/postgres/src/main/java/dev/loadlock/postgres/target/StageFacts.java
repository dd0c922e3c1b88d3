package dev.loadlock.postgres.target;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** What is known of a stage's rows without another scan of them. */
final class StageFacts {
  private final Set<List<String>> uniqueKeys = new HashSet<>();
  private OptionalLong rows = OptionalLong.empty();

  /** As the server counted them. */
  void copied(long count) {
    rows = OptionalLong.of(count);
  }

  OptionalLong rows() {
    return rows;
  }

  /** The key is one integer, which is never NULL and never repeats. */
  void proveUnique(List<String> key) {
    uniqueKeys.add(key);
  }

  boolean isUnique(List<String> key) {
    return uniqueKeys.contains(key);
  }

  void forget() {
    uniqueKeys.clear();
    rows = OptionalLong.empty();
  }
}
