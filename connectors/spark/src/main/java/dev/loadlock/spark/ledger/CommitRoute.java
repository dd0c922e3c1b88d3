package dev.loadlock.spark.ledger;

import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import java.util.List;

/**
 * How a commit reaches main, which is also how to stop one whose client has died.
 *
 * @param work the branch or the table in {@code _loadlock} that has its rows
 * @param base main's snapshot before it
 * @param session the one on the server that sends it
 * @param added the columns that it gives the table beforehand
 */
public record CommitRoute(Way way, String work, String base, String session, List<String> added) {
  /** The statement that commits. */
  public enum Way {
    FAST_FORWARD,
    /** Main is set to a branch that starts at an earlier snapshot. */
    RESET,
    /** The work table becomes the table. */
    CREATE,
    /** The table is replaced with the work table's columns and rows. */
    REWRITE,
    /** The table becomes the work table, which is then dropped. */
    DROP,
    /** There is no table, and the ledger's own entry is the commit. */
    NOTE
  }

  void pack(Packer out) {
    List.of(way, work, base, session).forEach(out::value);
    out.list(added, out::text);
  }

  static CommitRoute unpack(Unpacker in) {
    return new CommitRoute(
        Way.valueOf(in.text()), in.text(), in.text(), in.text(), in.list(in::text));
  }
}
