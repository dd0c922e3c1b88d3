package dev.loadlock.sql;

import dev.loadlock.core.packing.Packer;
import dev.loadlock.core.packing.Unpacker;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/** The ledger's table of held rows and of what undo needs. */
record KeptLog(SqlSession session) {
  static final String NAME = "kept";
  static final String COLUMNS =
      "id varchar not null, purpose varchar not null, source_system varchar not null, attempt_id varchar not null, run_id bigint not null, generation bigint not null, expires_at timestamptz not null, copies varchar not null, fingerprint varchar not null, details varchar not null";
  private static final String OF_TABLE = "schema_name = ? and table_name = ?";

  private record Outline(String id, boolean isHeld, long runId) {}

  /** A name for a copy, which starts as every name of Loadlock's own does. */
  static String newName() {
    return TableName.RESERVED_PREFIX
        + "_kept_"
        + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  void add(KeptEntry entry) {
    Packer copies = new Packer();
    copies.list(
        entry.copies().entrySet(),
        copy -> {
          copies.text(Words.keyword(copy.getKey()));
          Packing.pack(copies, copy.getValue().table());
          copies.value(copy.getValue().rows());
        });
    session.insert(
        name(),
        List.of(
            List.of(
                entry.table().schema(),
                entry.table().name(),
                entry.id(),
                Words.keyword(entry.purpose()),
                entry.system(),
                entry.attemptId(),
                entry.runId(),
                entry.generation(),
                entry.until().atOffset(ZoneOffset.UTC),
                copies.toString(),
                entry.fingerprint(),
                entry.details())));
  }

  /** Newest first. */
  List<KeptEntry> of(TableName table) {
    return select(OF_TABLE, table.schema(), table.name());
  }

  /** Those of any table that are spent or have expired. */
  List<KeptEntry> due(Instant now) {
    return select("purpose = 'spent' or expires_at <= ?", now.atOffset(ZoneOffset.UTC));
  }

  void spend(KeptEntry entry) {
    spend(entry.id());
  }

  private void spend(String id) {
    session.execute("update " + name() + " set purpose = 'spent' where id = ?", id);
  }

  /** Spends an earlier attempt's held rows. */
  void supersedeHeld(TableName table, long runId) {
    session.execute(
        "update "
            + name()
            + " set purpose = 'spent' where "
            + OF_TABLE
            + " and purpose = 'held' and run_id = ?",
        table.schema(),
        table.name(),
        runId);
  }

  /**
   * After a commit: spends a source system's held rows, and the undo of all but its newest runs.
   */
  void supersede(TableName table, String system, int runs) {
    int age = 0;
    OptionalLong run = OptionalLong.empty();
    for (Outline entry : outlines(table, system)) {
      // A run's number may recur once the run log is lost, so only neighbours count as one run.
      if (!entry.isHeld() && !run.equals(OptionalLong.of(entry.runId()))) {
        run = OptionalLong.of(entry.runId());
        age++;
      }
      if (entry.isHeld() || age > runs) {
        spend(entry.id());
      }
    }
  }

  /** Of the entries that are not spent, newest first. */
  private List<Outline> outlines(TableName table, String system) {
    return session.list(
        "select id, purpose = 'held', run_id from "
            + name()
            + " where "
            + OF_TABLE
            + " and source_system = ? and purpose <> 'spent' order by generation desc",
        row -> new Outline(row.getString(1), row.getBoolean(2), row.getLong(3)),
        table.schema(),
        table.name(),
        system);
  }

  void delete(KeptEntry entry) {
    session.execute("delete from " + name() + " where id = ?", entry.id());
  }

  private List<KeptEntry> select(String condition, Object... values) {
    return session.list(
        "select * from " + name() + " where " + condition + " order by generation desc",
        KeptLog::read,
        values);
  }

  private static KeptEntry read(ResultSet row) throws SQLException {
    Map<KeptEntry.Role, KeptEntry.Copy> copies = new EnumMap<>(KeptEntry.Role.class);
    Unpacker.read(row.getString("copies"), in -> in.list(() -> copy(in)))
        .forEach(copy -> copies.put(copy.getKey(), copy.getValue()));
    return new KeptEntry(
        new TableName(row.getString("schema_name"), row.getString("table_name")),
        row.getString("id"),
        Words.constant(KeptEntry.Purpose.class, row.getString("purpose")),
        row.getString("source_system"),
        row.getString("attempt_id"),
        row.getLong("run_id"),
        row.getLong("generation"),
        row.getObject("expires_at", OffsetDateTime.class).toInstant(),
        copies,
        row.getString("fingerprint"),
        row.getString("details"));
  }

  private static Map.Entry<KeptEntry.Role, KeptEntry.Copy> copy(Unpacker in) {
    return Map.entry(
        Words.constant(KeptEntry.Role.class, in.text()),
        new KeptEntry.Copy(Packing.table(in), Long.parseLong(in.text())));
  }

  private String name() {
    return session.dialect().table(new TableName(Ledger.SCHEMA, NAME));
  }
}
