package dev.loadlock.spark.ledger;

import dev.loadlock.core.gate.Footprint;
import dev.loadlock.core.target.CommitRecord;
import dev.loadlock.core.target.Journal;
import dev.loadlock.core.text.Packer;
import dev.loadlock.core.text.Unpacker;
import dev.loadlock.sql.Ledger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/**
 * All that Loadlock remembers of a table after one commit. It is stored before that commit and
 * never changed; main's snapshots tell which version holds.
 *
 * @param undo newest first
 * @param journal its first line is this commit's
 */
public record Version(
    String id,
    Contents contents,
    Ledger.Dimension dimension,
    List<UndoPoint> undo,
    Journal journal,
    Route route,
    List<Sequel> sequels) {

  public long generation() {
    return journal.lines().get(0).generation();
  }

  public CommitRecord record() {
    return journal.lines().get(0).record();
  }

  String pack() {
    Packer out = new Packer();
    out.text(id);
    contents.pack(out);
    List.of(dimension.lastKey(), dimension.hasHistory(), dimension.lastVersionAt())
        .forEach(out::value);
    out.list(undo, point -> point.pack(out));
    out.list(journal.lines(), line -> pack(out, line));
    route.pack(out);
    out.list(sequels, sequel -> sequel.pack(out));
    return out.toString();
  }

  static Version unpack(String packed) {
    return Unpacker.read(packed, Version::read);
  }

  private static Version read(Unpacker in) {
    return new Version(
        in.text(),
        Contents.unpack(in),
        new Ledger.Dimension(Long.parseLong(in.text()), in.flag(), Instant.parse(in.text())),
        in.list(() -> UndoPoint.unpack(in)),
        new Journal(in.list(() -> line(in))),
        Route.unpack(in),
        in.list(() -> Sequel.unpack(in)));
  }

  private static void pack(Packer out, Journal.Line line) {
    CommitRecord record = line.record();
    List.of(
            line.generation(),
            record.attemptId(),
            record.number(),
            record.last(),
            record.rows(),
            record.at(),
            line.kind(),
            line.system())
        .forEach(out::value);
    out.optional(
        line.footprint(),
        footprint -> {
          List.of(footprint.load(), footprint.date()).forEach(out::value);
          out.list(footprint.scopeRows().stream().boxed().toList(), out::value);
          out.list(footprint.columns(), out::text);
          out.value(footprint.guardsSkipped());
        });
  }

  private static Journal.Line line(Unpacker in) {
    return new Journal.Line(
        Long.parseLong(in.text()),
        new CommitRecord(
            in.text(),
            in.integer(),
            in.flag(),
            Long.parseLong(in.text()),
            Instant.parse(in.text())),
        Journal.Kind.valueOf(in.text()),
        in.text(),
        in.optional(
            () ->
                new Footprint(
                    in.text(),
                    LocalDate.parse(in.text()),
                    in.list(in::text).stream().mapToLong(Long::parseLong).findFirst(),
                    in.list(in::text),
                    in.flag())));
  }
}
