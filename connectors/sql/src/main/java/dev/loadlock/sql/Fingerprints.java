package dev.loadlock.sql;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.write.Write;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Carries the fingerprints of a table's kept entries through a purge. Each is the one that its
 * entry would meet when its turn came: held rows now, and a commit once the later ones were undone.
 * An entry that someone else's change has made stale stays so.
 */
final class Fingerprints {
  // Each commit nests the query once more, and engines limit that.
  private static final int DEEPEST = 50;

  private final Workbench bench;
  private final Map<KeptEntry, String> carried = new HashMap<>();
  private final Map<KeptEntry, Watched> subtracted = new HashMap<>();
  private final Map<KeptEntry, Watched> retaken = new HashMap<>();

  /**
   * The table, as it is or as it would be.
   *
   * @param whole the table or copy that has exactly its rows, if one is known to
   */
  private record Version(String rows, List<Column> columns, int depth, Optional<TableName> whole) {}

  private record Watched(Region region, Version version) {
    String fingerprint() {
      return region.fingerprintIn(version.rows(), version.columns());
    }
  }

  /** Call it before any row is erased. {@code entries} are newest first. */
  Fingerprints(Workbench bench, TableName table, Collection<KeptEntry> entries) {
    this.bench = bench;
    boolean isPredictable = bench.deletesNothingElse();
    Version now = new Version(quoted(table), bench.columnsOf(table), 0, Optional.of(table));
    Map<String, Version> bySystem = new HashMap<>();
    for (KeptEntry entry : entries) {
      boolean isHeld = entry.purpose() == KeptEntry.Purpose.HELD;
      Version version = isHeld ? now : bySystem.getOrDefault(entry.system(), now);
      Optional<Region> region =
          (isHeld
                  ? Optional.of(HeldRecord.of(entry).watched(bench, table))
                  : UndoRecord.of(entry).region(bench, entry.copies()))
              .filter(rows -> version.columns().containsAll(rows.columns()));
      region.ifPresent(rows -> watch(entry, new Watched(rows, version), isPredictable));
      if (!isHeld) {
        Version inexact =
            new Version(version.rows(), version.columns(), version.depth(), Optional.empty());
        bySystem.put(entry.system(), region.isPresent() ? before(entry, inexact) : inexact);
      }
    }
  }

  private void watch(KeptEntry entry, Watched watched, boolean isPredictable) {
    if (entry.fingerprint().isEmpty()) {
      return;
    }
    // A fingerprint is a sum, so taking the erased rows from it spares two scans of all the others.
    if (isPredictable
        && watched.version().whole().isPresent()
        && watched.region().write().joinKey().isEmpty()) {
      subtracted.put(entry, watched);
    } else if (entry.fingerprint().equals(watched.fingerprint())) {
      retaken.put(entry, watched);
    }
  }

  /** Call it just before the rows {@code stored} that meet a test are deleted. */
  void erasing(TableName from, String test) {
    String rows = "(select * from %s stored where %s)".formatted(quoted(from), test);
    subtracted.forEach(
        (entry, watched) -> {
          if (watched.version().whole().equals(Optional.of(from))) {
            carried.put(
                entry,
                Region.without(
                    after(entry),
                    watched.region().fingerprintIn(rows, watched.version().columns())));
          }
        });
  }

  /** Returns an entry's fingerprint after what has been erased so far. */
  String after(KeptEntry entry) {
    Watched watched = retaken.get(entry);
    return watched == null
        ? carried.getOrDefault(entry, entry.fingerprint())
        : watched.fingerprint();
  }

  private Version before(KeptEntry entry, Version after) {
    Optional<TableName> images = entry.copy(KeptEntry.Role.BEFORE).map(KeptEntry.Copy::table);
    if (images.isEmpty() || after.depth() == DEEPEST) {
      return after;
    }
    Region region = UndoRecord.of(entry).replaced(bench, entry.copies()).orElseThrow();
    List<Column> columns = bench.columnsOf(images.get());
    if (region.write() instanceof Write.ReplaceTable) {
      return new Version(quoted(images.get()), columns, 0, images);
    }
    if (!columns.equals(region.columns())) {
      return after;
    }
    return new Version(
        "(select %1$s from %2$s stored where %3$s union all select %1$s from %4$s)"
            .formatted(
                Conditions.list(columns.stream().map(Column::name).toList()),
                after.rows(),
                region.outside(),
                quoted(images.get())),
        columns,
        after.depth() + 1,
        Optional.empty());
  }

  private String quoted(TableName name) {
    return bench.session().dialect().table(name);
  }
}
