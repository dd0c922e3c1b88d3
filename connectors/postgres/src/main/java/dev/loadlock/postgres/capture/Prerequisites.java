package dev.loadlock.postgres.capture;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import dev.loadlock.postgres.source.SourceSession;
import dev.loadlock.sql.Quote;
import java.util.List;

/** What a server, a role and a table need before changes can be captured, each with its fix. */
record Prerequisites(SourceSession session) {
  private static final int OLDEST_VERSION = 13;
  private static final int FIRST_TO_MIND_GENERATED_COLUMNS = 18;

  private static final String MAY_REPLICATE =
      "exists (select from pg_roles where rolname = current_user and (rolsuper or rolreplication) or rolname = 'rds_replication' and pg_has_role(oid, 'member'))";

  private static final String OBSTACLES =
      TableDefinition.TREE
          + """
          select cast(c.oid as regclass), relkind, relpersistence, relreplident, %2$s, link <> '' and not relispartition,
        exists (select from pg_attribute where attrelid = c.oid and attgenerated <> '' and not attisdropped)
      from tree join pg_class c using (oid) where relkind <> 'p' order by link""";

  void verifyServer() {
    String server = "PostgreSQL at " + session.endpoint().description();
    require(
        session.version() >= OLDEST_VERSION,
        "%s is version %d, and %s needs %d or later.",
        server,
        session.version(),
        PostgresCaptureKind.NAME,
        OLDEST_VERSION);
    String level = session.text("show wal_level");
    require(
        level.equals("logical"),
        "%s has wal_level = %s, and %s needs logical. Have an administrator run: alter system set wal_level = logical; then restart the server.",
        server,
        level,
        PostgresCaptureKind.NAME);
    require(
        !session.holds("pg_is_in_recovery()"),
        "%s is a standby. Capture changes from its primary.",
        server);
    require(
        session.holds(MAY_REPLICATE),
        "The role lacks the REPLICATION privilege, which reading a slot needs. Have an administrator run: alter role %s replication",
        role());
    require(
        session.holds("has_database_privilege(current_database(), 'temporary')"),
        "The role lacks the TEMPORARY privilege, which it needs to give changes their types. Have the owner run: grant temporary on database %s to %s",
        database(),
        role());
  }

  /** A snapshot needs one slot for a moment, beside the source's own. */
  void verifyFreeSlots(ReplicationSlot slot) {
    require(
        session.holds(
            "(select count(*) from pg_replication_slots where not temporary and slot_name <> %s) + 2 <= cast(current_setting('max_replication_slots') as integer)"
                .formatted(Quote.literal(slot.name()))),
        "The server needs a replication slot for %s, and one more during a snapshot. Drop a slot that is not used, or raise max_replication_slots.",
        slot.name());
  }

  /** Call it before the table is published, since the server would then refuse its updates. */
  void verifyTable(TableDefinition table) {
    session.list(
        OBSTACLES.formatted(table.sqlOid(), TableDefinition.KEY),
        row -> {
          String name = row.getString(1);
          require(
              row.getString(2).equals("r") && row.getString(3).equals("p") && !row.getBoolean(6),
              "%s is a view, a foreign or unlogged table, or a table that inherits, so the WAL does not tell the changes of %s. Load it with a source of kind postgres.",
              name,
              table.name());
          requireKey(table);
          String identity = row.getString(4);
          require(
              !(identity.equals("f")
                  && row.getBoolean(7)
                  && session.version() >= FIRST_TO_MIND_GENERATED_COLUMNS),
              "%1$s has a generated column and REPLICA IDENTITY FULL, so the server would refuse its updates and deletes while it is in a publication. Have its owner run: alter table %1$s replica identity default",
              name);
          require(
              identity.equals("f")
                  || (!identity.equals("n")
                      && table.key().equals(List.of((String[]) row.getArray(5).getArray()))),
              "The replica identity of %1$s is not its primary key, so its changes would not say which row they are about. Have its owner run: alter table %1$s replica identity default",
              name);
          return true;
        });
    requireKey(table);
  }

  private static void requireKey(TableDefinition table) {
    require(
        !table.key().isEmpty(),
        "%s has no primary key, or only a deferrable one, so its changes cannot be applied. Loadlock does not publish it, since the server would then refuse its updates and deletes. Add a primary key, name a unique index with: alter table %s replica identity using index NAME; or load it with a source of kind postgres.",
        table.name(),
        table.quoted());
  }

  private String role() {
    return Quote.identifier(session.text("select current_user"));
  }

  private String database() {
    return Quote.identifier(session.text("select current_database()"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  static void require(boolean condition, String message, Object... values) {
    if (!condition) {
      throw new RunFailure(Words.printable(message.formatted(values)));
    }
  }
}
