package dev.loadlock.spark.ledger;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.core.target.Checkpoint;
import dev.loadlock.core.target.Journal;
import dev.loadlock.core.target.TableState;
import dev.loadlock.spark.iceberg.IcebergTable;
import dev.loadlock.spark.iceberg.Lineage;
import dev.loadlock.spark.iceberg.Sight;
import dev.loadlock.spark.iceberg.Stamp;
import dev.loadlock.sql.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table and its ledger, with the version that main's snapshots say holds.
 *
 * @param current empty if the table has no commit of Loadlock's, or the ledger no longer has it
 * @param snapshot the one that {@code current} left
 */
public record Standing(
    Sight sight,
    TableLedger ledger,
    Optional<Version> current,
    String snapshot,
    Contents contents) {

  public static Standing read(IcebergTable table) {
    // In this order, since a version is in the ledger before it is on main.
    Sight sight = table.look();
    TableLedger ledger = TableLedger.read(table);
    List<Version> landed =
        ledger.versions().stream().filter(version -> ledger.landing(version).isPresent()).toList();
    long generation = landed.isEmpty() ? 0 : landed.get(0).generation();
    List<Version> proposed =
        ledger.versions().stream().filter(version -> version.generation() > generation).toList();
    if (!sight.exists()) {
      Optional<Version> drop =
          proposed.stream().filter(version -> version.route().way() == Route.Way.DROP).findFirst();
      return new Standing(sight, ledger, drop, "", Contents.NONE);
    }
    for (Version version : landed) {
      if (!sight.snapshot().isEmpty()
          && ledger.landing(version).orElseThrow().equals(sight.snapshot())) {
        return at(sight, ledger, version, sight.snapshot());
      }
    }
    Lineage lineage = table.lineage(sight.snapshot());
    Contents newest = landed.isEmpty() ? Contents.NONE : landed.get(0).contents();
    if (lineage.endsWithinACommit()) {
      return new Standing(sight, ledger, Optional.empty(), "", newest.doubted());
    }
    Optional<Lineage.Step> last = lineage.lastStamped();
    if (last.isPresent()) {
      Stamp stamp = last.get().stamp().orElseThrow();
      return ledger.versions().stream()
          .filter(version -> version.id().equals(stamp.version()))
          .findFirst()
          .map(version -> at(sight, ledger, version, last.get().snapshot()))
          .orElseGet(
              () ->
                  new Standing(
                      sight,
                      ledger,
                      Optional.empty(),
                      "",
                      new Contents(
                          newest.origins(),
                          Checkpoint.of(stamp.cursor(), Map.of()),
                          landed.isEmpty()
                              || newest.isAdrift()
                              || !newest.checkpoint().files().isEmpty())));
    }
    if (lineage.isWhole() || landed.isEmpty()) {
      // Unless it is new or back where Loadlock found it, its rows may be copies of loaded ones.
      boolean isAsFound =
          lineage.steps().isEmpty()
              || landed.stream().anyMatch(version -> lineage.has(version.route().base()));
      return new Standing(
          sight, ledger, Optional.empty(), "", isAsFound ? Contents.NONE : newest.doubted());
    }
    // Loadlock's snapshots have expired beneath those of a compaction or of another writer.
    return new Standing(
        sight,
        ledger,
        Optional.of(landed.get(0)),
        ledger.landing(landed.get(0)).orElseThrow(),
        new Contents(
            newest.origins(), newest.checkpoint(), newest.isAdrift() || !proposed.isEmpty()));
  }

  /** Once main is at this version. */
  public static Standing at(Sight sight, TableLedger ledger, Version version, String snapshot) {
    return new Standing(
        sight,
        ledger,
        Optional.of(version),
        snapshot,
        sight.exists() ? version.contents() : Contents.NONE);
  }

  /** The last that was committed, even if someone has rolled it back or dropped the table since. */
  public Optional<Version> newest() {
    return ledger.versions().stream().filter(this::isCommitted).findFirst();
  }

  public boolean isCommitted(Version version) {
    return ledger.landing(version).isPresent()
        || current.filter(own -> own.id().equals(version.id())).isPresent();
  }

  /** The versions that other commits have proposed, and that may still land. */
  public List<Version> open() {
    return ledger.versions().stream()
        .filter(version -> version.generation() > generation())
        .toList();
  }

  public long generation() {
    return newest().map(Version::generation).orElse(0L);
  }

  /** Guards learn nothing from a commit that is no longer the table's. */
  public Journal journal() {
    Journal all = newest().map(Version::journal).orElse(new Journal(List.of()));
    if (current.isEmpty()) {
      return all.withoutPast();
    }
    return all.undoing(
        all.lines().stream()
            .filter(
                line ->
                    line.kind() == Journal.Kind.LOAD
                        && line.generation() > current.get().generation())
            .map(Journal.Line::generation)
            .collect(toSet()));
  }

  public List<UndoPoint> undo() {
    return current.map(Version::undo).orElse(List.of());
  }

  public Ledger.Dimension dimension() {
    return newest().map(Version::dimension).orElse(Ledger.Dimension.NEW);
  }

  /** Whether nobody else has committed to main since Loadlock last did. */
  public boolean isAsLeft() {
    return current.isPresent()
        && current.get().generation() == generation()
        && snapshot.equals(sight.snapshot());
  }

  /** Whether a later commit for its source system has made held rows useless. */
  public boolean supersedes(HeldRows rows) {
    String system = rows.held().write().sourceSystem().orElse("");
    return journal().lines().stream()
        .anyMatch(
            line ->
                line.generation() > rows.generation()
                    && line.kind() != Journal.Kind.PURGE
                    && line.system().equals(system));
  }

  public TableState state() {
    return sight.exists()
        ? new TableState(generation(), sight.columns(), contents.origins(), contents.checkpoint())
        : TableState.absent(generation());
  }
}
