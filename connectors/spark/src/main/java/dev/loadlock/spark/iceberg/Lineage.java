package dev.loadlock.spark.iceberg;

import dev.loadlock.core.target.StoredCursor;
import dev.loadlock.sql.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The commits that led to a snapshot, newest first.
 *
 * @param isWhole false if the older ones have expired
 */
public record Lineage(List<Step> steps, boolean isWhole) {
  /**
   * One commit.
   *
   * @param before the snapshot that main had until then, or empty
   */
  public record Step(String snapshot, String before, boolean isCompaction, Optional<Stamp> stamp) {}

  static Lineage read(SqlSession session, String table, String head) {
    Map<String, Step> all = new HashMap<>();
    session
        .list(
            "select snapshot_id, parent_id, operation, summary[?], summary[?], summary[?], summary[?] from "
                + table
                + ".snapshots",
            Lineage::step,
            Stamp.VERSION,
            Stamp.BASE,
            Stamp.CURSOR_COLUMN,
            Stamp.CURSOR)
        .forEach(step -> all.put(step.snapshot(), step));
    List<Step> steps = new ArrayList<>();
    String next = head;
    for (Step step = all.remove(next); step != null; step = all.remove(next)) {
      steps.add(step);
      next = step.before();
    }
    return new Lineage(steps, next.isEmpty());
  }

  private static Step step(ResultSet row) throws SQLException {
    Optional<Stamp> stamp = Optional.empty();
    if (row.getString(4) != null) {
      stamp =
          Optional.of(
              new Stamp(
                  row.getString(4),
                  Objects.requireNonNullElse(row.getString(5), ""),
                  row.getString(6) == null
                      ? Optional.empty()
                      : Optional.of(new StoredCursor(row.getString(6), row.getString(7)))));
    }
    return new Step(
        row.getString(1),
        stamp.map(Stamp::base).orElse(Objects.requireNonNullElse(row.getString(2), "")),
        "replace".equals(row.getString(3)),
        stamp);
  }

  /** Loadlock's last commit. */
  public Optional<Step> lastStamped() {
    return steps.stream().filter(step -> step.stamp().isPresent()).findFirst();
  }

  /** Whether no other writer has changed a row since the commit that {@code isStart} finds. */
  public boolean isUndisturbedFrom(Predicate<Step> isStart) {
    return steps.stream()
        .takeWhile(step -> step.stamp().isPresent() || step.isCompaction())
        .anyMatch(isStart);
  }
}
