package dev.loadlock.spark.ledger;

import static java.util.stream.Collectors.toMap;

import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.write.Write;
import dev.loadlock.sql.Packing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How to reverse the commits of one attempt.
 *
 * @param version the id of the first of them
 * @param write the first's
 * @param branch holds the earlier rows; empty if there was no table
 * @param companions the earlier columns of the history and quarantine tables that it wrote to
 * @param versionsAt when the versions in the history that it wrote begin
 */
public record SparkUndoPoint(
    long runId,
    String attemptId,
    String version,
    Instant until,
    Write write,
    Optional<String> branch,
    List<Column> columnsBefore,
    List<Column> columnsAfter,
    LedgerContents before,
    Map<TableName, List<Column>> companions,
    Optional<Instant> versionsAt) {

  public String system() {
    return write.sourceSystem().orElse("");
  }

  /** Once a further commit of its attempt has left these columns. */
  public SparkUndoPoint through(List<Column> columns) {
    return new SparkUndoPoint(
        runId,
        attemptId,
        version,
        until,
        write,
        branch,
        columnsBefore,
        columns,
        before,
        companions,
        versionsAt);
  }

  void pack(Packer out) {
    List.of(runId, attemptId, version, until).forEach(out::value);
    Packing.pack(out, write);
    out.optional(branch, out::text);
    Packing.packColumns(out, columnsBefore);
    Packing.packColumns(out, columnsAfter);
    before.pack(out);
    out.list(
        companions.entrySet(),
        companion -> {
          Packing.pack(out, companion.getKey());
          Packing.packColumns(out, companion.getValue());
        });
    out.optional(versionsAt, out::value);
  }

  static SparkUndoPoint unpack(Unpacker in) {
    return new SparkUndoPoint(
        Long.parseLong(in.text()),
        in.text(),
        in.text(),
        Instant.parse(in.text()),
        Packing.write(in),
        in.optional(in::text),
        Packing.columns(in),
        Packing.columns(in),
        LedgerContents.unpack(in),
        in.list(() -> Map.entry(Packing.table(in), Packing.columns(in))).stream()
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)),
        in.optional(() -> Instant.parse(in.text())));
  }
}
