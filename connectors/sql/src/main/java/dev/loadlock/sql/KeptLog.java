package dev.loadlock.sql;

import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Packer;
import dev.loadlock.core.text.Unpacker;
import dev.loadlock.core.text.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** The ledger's table of held rows and of what undo needs. */
record KeptLog(SqlSession session) {
  static final String NAME = "kept";
  static final String COLUMNS =
      "id varchar not null, purpose varchar not null, source_system varchar not null, attempt_id varchar not null, run_id bigint not null, generation bigint not null, expires_at timestamptz not null, copies varchar not null, fingerprint varchar not null, details varchar not null";
  private static final String OF_TABLE = "schema_name = ? and table_name = ?";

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
    session.execute("update " + name() + " set purpose = 'spent' where id = ?", entry.id());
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
    String own = OF_TABLE + " and source_system = ?";
    // A run's number may recur once the run log is lost, so only neighbours count as one run.
    session.execute(
        """
        update %1$s set purpose = 'spent' where %2$s and (purpose = 'held' or id in (
          select id from (
            select id, sum(starts) over (order by generation desc) as age from (
              select id, generation,
                case when run_id = lag(run_id) over (order by generation desc) then 0 else 1 end as starts
              from %1$s where %2$s and purpose = 'undo') marked) aged
          where age > ?))
        """
            .formatted(name(), own),
        table.schema(),
        table.name(),
        system,
        table.schema(),
        table.name(),
        system,
        runs);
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
    Unpacker packed = new Unpacker(row.getString("copies"));
    Map<KeptEntry.Role, KeptEntry.Copy> copies = new EnumMap<>(KeptEntry.Role.class);
    packed
        .list(
            () ->
                Map.entry(
                    Words.constant(KeptEntry.Role.class, packed.text()),
                    new KeptEntry.Copy(Packing.table(packed), Long.parseLong(packed.text()))))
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

  private String name() {
    return session.dialect().table(new TableName(Ledger.SCHEMA, NAME));
  }
}
