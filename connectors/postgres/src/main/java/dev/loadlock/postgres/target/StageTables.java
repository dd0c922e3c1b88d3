package dev.loadlock.postgres.target;

import dev.loadlock.core.table.TableName;
import dev.loadlock.sql.Ledger;
import dev.loadlock.sql.SqlSession;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The tables of one stage. Their names hold the key of their claim's lock, which tells the dead
 * from the live.
 */
final class StageTables {
  private static final String PREFIX = TableName.RESERVED_PREFIX + "_stage_";
  private static final int KEY_DIGITS = 16;

  /** Where a stage's table is. */
  enum Place {
    /** Unlogged, in Loadlock's schema: quick to write, and nobody is granted it. */
    ASIDE,
    /**
     * Logged, in the table's schema and with its default privileges, so that it can become the
     * table.
     */
    BESIDE,
    /** Temporary, which is all that a read-only transaction can write to. */
    TEMPORARY
  }

  private final SqlSession session;
  private final TableName table;
  private final Set<String> created = new LinkedHashSet<>();

  StageTables(SqlSession session, TableName table) {
    this.session = session;
    this.table = table;
  }

  /** Drops the stages of every table that no other session has claimed. Call it before staging. */
  static void dropAbandoned(SqlSession session) {
    List<TableName> stages =
        session.list(
            "select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where relkind = 'r' and relpersistence <> 't' and relname ~ ? and pg_has_role(relowner, 'usage') and has_schema_privilege(n.oid, 'usage')",
            row -> new TableName(row.getString(1), row.getString(2)),
            "^" + PREFIX + "[0-9a-f]{" + KEY_DIGITS + "}_");
    for (TableName stage : stages) {
      AdvisoryLock claim =
          new AdvisoryLock(
              HexFormat.fromHexDigitsToLong(
                  stage.name(), PREFIX.length(), PREFIX.length() + KEY_DIGITS));
      session.atomically(
          () -> {
            if (claim.tryForTransaction(session)) {
              // One that somebody is reading, as a backup does, can wait for a later claim.
              BriefLock.attempt(session, "drop table if exists " + session.dialect().table(stage));
            }
          });
    }
  }

  /** Returns the new table's quoted name. {@code definition} follows it in CREATE TABLE. */
  String create(Place place, String definition) {
    HexFormat hex = HexFormat.of();
    String name =
        session
            .dialect()
            .table(
                new TableName(
                    switch (place) {
                      case ASIDE -> Ledger.SCHEMA;
                      case BESIDE -> table.schema();
                      case TEMPORARY -> "pg_temp";
                    },
                    PREFIX
                        + hex.toHexDigits(AdvisoryLock.onTable(table).key())
                        + "_"
                        + hex.toHexDigits(ThreadLocalRandom.current().nextLong())));
    created.add(name);
    session.execute(
        "create " + (place == Place.ASIDE ? "unlogged " : "") + "table " + name + " " + definition);
    return name;
  }

  void drop(String name) {
    session.uninterruptible().execute("drop table if exists " + name);
    created.remove(name);
  }

  void dropAll() {
    List.copyOf(created).forEach(this::drop);
  }
}
