package dev.loadlock.postgres.capture;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.ports.capture.CapturedTable;
import dev.loadlock.ports.capture.ChangeSurvey;
import dev.loadlock.ports.source.SourceTable;
import dev.loadlock.ports.source.Survey;
import dev.loadlock.ports.source.SurveyRequest;
import dev.loadlock.postgres.source.OpenTable;
import dev.loadlock.postgres.source.SourceSession;
import dev.loadlock.postgres.source.SourceSnapshot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Reads a table's changes where they tell all that has happened to it, and else a snapshot. */
record TableReader(
    PostgresCapturedTable source,
    ReplicationSlot slot,
    SurveyRequest request,
    CapturedTable.Purpose purpose,
    Additions additions) {
  private static final int CHANGES_PER_REPORT = 8192;

  ChangeSurvey read(Optional<Position> stored) {
    SlotOwner owner = new SlotOwner(source.stream(), slot);
    if (purpose == CapturedTable.Purpose.LOAD) {
      owner.claim();
    } else {
      owner.verify();
    }
    if (stored.isEmpty()) {
      return snapshot(List.of());
    }
    slot.refuseGap(stored.get());
    try {
      return changesSince(stored.get());
    } catch (SnapshotNeeded e) {
      return snapshot(
          List.of(
              Words.printable(
                  "%s is read whole, in a new snapshot, since %s."
                      .formatted(source.table(), e.getMessage()))));
    } catch (IOException e) {
      throw new RunFailure(
          "Cannot keep the changes in "
              + request.scratch()
              + ": "
              + Words.reason(e)
              + ". Make room there, and run again.",
          e);
    }
  }

  private ChangeSurvey snapshot(List<String> warnings) {
    new Prerequisites(slot.session()).verifyFreeSlots(slot);
    boolean isKept = purpose == CapturedTable.Purpose.LOAD;
    Optional<GroupCapture> group = source.group().filter(any -> isKept);
    if (isKept && group.isEmpty()) {
      publish(source.table(), additions);
    }
    SnapshotExport export = new SnapshotExport(source.stream());
    SourceSnapshot snapshot =
        open(group.map(shared -> shared.snapshot(this)).orElse(isKept ? export : any -> {}));
    try {
      OpenTable open = new OpenTable(snapshot, source.table());
      Position position =
          Position.of(
              slot,
              group.map(shared -> shared.end(this)).orElseGet(export::lsn),
              SilentChanges.horizon(snapshot),
              define(snapshot, open, additions),
              snapshot);
      return new CaptureSurvey(
          open.survey(source.target(), request),
          slot,
          position,
          Optional.empty(),
          OptionalLong.empty(),
          warnings,
          additions,
          source.group());
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  private ChangeSurvey changesSince(Position stored) throws SnapshotNeeded, IOException {
    // First the end, so that the definition knows every column and partition of the changes.
    long end = source.group().map(shared -> shared.end(this)).orElseGet(slot::endOfWal);
    SourceSnapshot session = open(any -> {});
    try (NetChanges changes = new NetChanges(request.scratch())) {
      OpenTable open = new OpenTable(session, source.table());
      TableDefinition table = define(session, open, additions);
      Position after = Position.of(slot, end, SilentChanges.horizon(session), table, session);
      Optional<String> gap =
          table
              .breakSince(stored.table(), session)
              .or(
                  () ->
                      SilentChanges.between(stored, after, source.stream().publication(), session));
      if (gap.isPresent()) {
        throw new SnapshotNeeded(gap.get());
      }
      ChangeTable typed = new ChangeTable(session, open, table);
      // The table's lock is not needed while the WAL is read.
      session.renew();
      if (purpose != CapturedTable.Purpose.PLAN && stored.lsn() < end) {
        collect(stored, end, new ChangeDecoder(table, changes));
      }
      typed.fill(session, changes);
      // The catalog does not show that a new label was once spelled otherwise.
      if (!after.types().equals(stored.types()) && !typed.isSpelledAsToday(session)) {
        throw new SnapshotNeeded("a new label of one of its enums was renamed");
      }
      Survey rows = open.surveyInstead(ChangeTable.NAME, source.target(), request);
      // A source without rows adds no column to its table.
      boolean isCounted =
          purpose != CapturedTable.Purpose.PLAN
              && (changes.keys() > 0 || table.columns().equals(stored.table().columns()));
      return new CaptureSurvey(
          rows,
          slot,
          after,
          Optional.of(typed.markers(rows.columns(), changes, stored.table())),
          isCounted ? OptionalLong.of(changes.keys()) : OptionalLong.empty(),
          List.of(),
          additions,
          source.group());
    } catch (SnapshotNeeded | IOException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void collect(Position from, long end, ChangeDecoder decoder)
      throws SnapshotNeeded, IOException {
    request.progress().report("reading", 0);
    if (source.group().isPresent()) {
      source.group().get().wal(this, from).replay(from.lsn(), decoder);
      return;
    }
    try (WalStream wal = WalStream.open(source.stream(), slot, from, end, request.showValues())) {
      long count = 0;
      for (ByteBuffer message = wal.next(); message != null; message = wal.next()) {
        if (decoder.decode(message) && ++count % CHANGES_PER_REPORT == 0) {
          request.progress().report("reading", count);
        }
      }
    }
  }

  /** Fails unless the table's changes can be captured. */
  private TableDefinition define(SourceSnapshot snapshot, OpenTable open, Additions made) {
    TableDefinition table =
        TableDefinition.read(snapshot, open.name(), source.stream().publication()).orElseThrow();
    if (purpose == CapturedTable.Purpose.LOAD) {
      made.watch(table);
    }
    new Prerequisites(snapshot).verifyTable(table);
    publication(snapshot, table).verify();
    return table;
  }

  private Publication publication(SourceSession session, TableDefinition table) {
    return new Publication(session, source.stream().publication(), table);
  }

  private SourceSnapshot open(Consumer<SourceSession> adopt) {
    return SourceSnapshot.open(
        source.stream().endpoint(), slot.session().lockWait(), request.showValues(), adopt);
  }

  /** Makes sure that the slot exists, and that it sends a table's changes from now on. */
  void publish(SourceTable name, Additions made) {
    TableDefinition table;
    try (SourceSnapshot look = open(any -> {})) {
      table = define(look, new OpenTable(look, name), made);
    }
    made.makeFor(table, slot);
  }
}
