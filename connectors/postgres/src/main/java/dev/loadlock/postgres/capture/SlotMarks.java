package dev.loadlock.postgres.capture;

import dev.loadlock.sql.Quote;
import java.sql.SQLException;
import java.util.List;

/**
 * The notes in a source that say into which databases a slot is loaded. A slot can have no comment,
 * and a role that captures need not own the publication, or be allowed to create anything in a
 * schema. So each note is the comment of an empty large object, which any role may create and see.
 */
record SlotMarks(ReplicationSlot slot) {
  private static final String NO_PRIVILEGE = "42501";

  /** One note, with the id of its large object. */
  record SlotMark(long id, String place) {
    String removal() {
      return "select lo_unlink(" + id + ")";
    }
  }

  List<SlotMark> all() {
    return slot.session()
        .list(
            "select objoid, description from pg_description where classoid = cast('pg_largeobject' as regclass) and starts_with(description, %s) order by 2"
                .formatted(Quote.literal(prefix())),
            row -> new SlotMark(row.getLong(1), row.getString(2).substring(prefix().length())));
  }

  /** Does nothing on a server that forbids large objects. */
  void add(String place) {
    // Without the grant, a backup by another role would fail.
    String script =
        "declare mark oid := lo_create(0); begin execute format('comment on large object %%s is %%L', mark, %s); execute format('grant select on large object %%s to public', mark); end"
            .formatted(Quote.literal(prefix() + place));
    isAllowed("do " + Quote.literal(script));
  }

  /** Returns false if it is another role's. */
  boolean remove(SlotMark mark) {
    return isAllowed(mark.removal());
  }

  private boolean isAllowed(String statement) {
    try {
      slot.session().query(statement, row -> true);
      return true;
    } catch (SQLException e) {
      if (NO_PRIVILEGE.equals(e.getSQLState())) {
        return false;
      }
      throw slot.session().explain(e);
    }
  }

  private String prefix() {
    return "Loadlock loads the slot " + slot.name() + " into ";
  }
}
