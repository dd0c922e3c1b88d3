package dev.loadlock.folders;

import static java.util.stream.Collectors.toSet;

import dev.loadlock.core.review.UndoRefusals;
import dev.loadlock.core.review.Undone;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.core.target.Journal;
import dev.loadlock.folders.manifest.Contents;
import dev.loadlock.folders.manifest.Manifest;
import dev.loadlock.folders.manifest.UndoPoint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reverses the commits of one run by listing the earlier files again. It reads no row. */
record FolderUndo(LockedFolder locked) {
  /** Newest first. Refuses a run that is not next in line, or whose files are gone. */
  List<UndoPoint> pointsOf(Set<String> attemptIds, Instant now) {
    TableName table = locked.folder().table();
    Manifest manifest = locked.manifest();
    List<UndoPoint> kept =
        manifest.undo().stream().takeWhile(point -> point.until().isAfter(now)).toList();
    List<Long> own =
        manifest
            .journal()
            .toUndo(
                table,
                attemptIds,
                generation ->
                    kept.stream()
                        .filter(point -> point.generation() == generation)
                        .map(UndoPoint::runId)
                        .findFirst())
            .stream()
            .map(Journal.Line::generation)
            .toList();
    List<UndoPoint> points =
        kept.stream().filter(point -> own.contains(point.generation())).toList();
    if (!manifest.contents().rows().exists()) {
      throw UndoRefusals.gone(table);
    }
    if (points.size() < own.size()) {
      throw UndoRefusals.notKept();
    }
    if (!locked.sight().missing().isEmpty()
        || !locked.stillHas(points.stream().flatMap(UndoPoint::copies))) {
      throw RunFailure.refused(
          "The files of " + table + ", or those that were kept of it, have been changed since.");
    }
    return points;
  }

  Undone run(Set<String> attemptIds, String byAttempt, Instant now) {
    List<UndoPoint> points = pointsOf(attemptIds, now);
    Contents contents = locked.manifest().contents();
    long removed = 0;
    long restored = 0;
    for (UndoPoint point : points) {
      long after = contents.rows().rows();
      contents = point.reverse(contents);
      removed += after - (point.replaced() ? 0 : contents.rows().rows());
      restored += point.replaced() ? contents.rows().rows() : 0;
    }
    Contents earlier = contents;
    CommitRecord record = new CommitRecord(byAttempt, 1, true, restored, now);
    locked.commit(
        byAttempt,
        manifest ->
            manifest
                .with(earlier)
                .keeping(List.of(), manifest.undo().subList(points.size(), manifest.undo().size()))
                .recording(
                    manifest
                        .journal()
                        .undoing(points.stream().map(UndoPoint::generation).collect(toSet())),
                    record,
                    Journal.Kind.UNDO,
                    Optional.empty()));
    return new Undone(record, removed, restored, List.of());
  }
}
