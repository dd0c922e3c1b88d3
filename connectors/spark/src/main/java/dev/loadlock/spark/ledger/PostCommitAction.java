package dev.loadlock.spark.ledger;

import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.sql.Packing;
import java.util.List;

/**
 * What a commit still has to do to a table once main has moved. Doing it twice changes nothing, so
 * whoever finds the commit unfinished does it.
 *
 * @param columns those that the table is given first; it is created if need be
 * @param dropped columns that it loses last; if those are all, it is dropped once it is empty
 */
public record PostCommitAction(
    TableName table, List<Column> columns, List<String> statements, List<String> dropped) {
  void pack(Packer out) {
    Packing.pack(out, table);
    Packing.packColumns(out, columns);
    out.list(statements, out::text);
    out.list(dropped, out::text);
  }

  static PostCommitAction unpack(Unpacker in) {
    return new PostCommitAction(
        Packing.table(in), Packing.columns(in), in.list(in::text), in.list(in::text));
  }
}
