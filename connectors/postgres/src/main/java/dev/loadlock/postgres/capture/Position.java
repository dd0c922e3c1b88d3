package dev.loadlock.postgres.capture;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Packer;
import dev.loadlock.core.text.Unpacker;
import java.util.List;
import org.postgresql.replication.LogSequenceNumber;

/**
 * What a loaded table has: every transaction whose commit starts before {@code lsn}, and no other.
 *
 * @param system the identifier of the cluster whose WAL that is
 * @param table as it was defined then
 */
record Position(String system, long lsn, TableDefinition table) {
  private static final int FORMAT_VERSION = 1;

  static Position parse(String text) {
    return Unpacker.read(text, Position::read);
  }

  private static Position read(Unpacker in) {
    int version = in.integer();
    if (version > FORMAT_VERSION) {
      throw RunFailure.refused(
          "The table's stored position has format version %d, and this Loadlock reads up to %d. Upgrade Loadlock."
              .formatted(version, FORMAT_VERSION));
    }
    String system = in.text();
    String lsn = in.text();
    // The driver reads what is no position as 0/0.
    if (version != FORMAT_VERSION || !spell(lsnOf(lsn)).equals(lsn)) {
      throw new IllegalArgumentException(lsn);
    }
    return new Position(system, lsnOf(lsn), TableDefinition.unpack(in));
  }

  String pack() {
    Packer out = new Packer();
    List.of(FORMAT_VERSION, system, spell(lsn)).forEach(out::value);
    table.pack(out);
    return out.toString();
  }

  Position at(long later) {
    return new Position(system, later, table);
  }

  static long lsnOf(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  static String spell(long lsn) {
    return LogSequenceNumber.valueOf(lsn).asString();
  }
}
