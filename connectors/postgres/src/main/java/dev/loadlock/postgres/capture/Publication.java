package dev.loadlock.postgres.capture;

import dev.loadlock.postgres.source.Session;
import dev.loadlock.sql.Quote;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** The publication through which a slot is read, as far as one table is concerned. */
record Publication(Session session, String name, TableDefinition table) {
  private static final String STATE =
      """
      select pubinsert and pubupdate and pubdelete and pubtruncate,
        pubviaroot and (relkind = 'p' or relispartition),
        to_json(r) ->> 'prqual' is not null or to_json(r) ->> 'prattrs' is not null,
        puballtables or r.oid is not null, pg_has_role(pubowner, 'usage')
      from pg_publication p join pg_class c on c.oid = %s
        left join pg_publication_rel r on prpubid = p.oid and prrelid = c.oid
      where pubname = %s""";

  private record State(boolean hasTable, boolean isOwned) {}

  /** Fails unless it publishes every change of the table, or can be made to. Changes nothing. */
  void verify() {
    missingStatement();
  }

  /** Creates it, or adds the table to it, as needed. */
  void include() {
    session.execute(
        "begin isolation level read committed; select pg_advisory_xact_lock(hashtext('loadlock publications'))");
    missingStatement().ifPresent(session::execute);
    session.execute("commit");
  }

  private Optional<String> missingStatement() {
    Optional<State> state =
        session.list(STATE.formatted(table.sqlOid(), Quote.literal(name)), this::verified).stream()
            .findFirst();
    if (state.filter(State::hasTable).isPresent()) {
      return Optional.empty();
    }
    String statement =
        (state.isPresent()
                ? "alter publication %s add table %s"
                : "create publication %s for table %s")
            .formatted(Quote.identifier(name), table.quoted());
    boolean mayChange =
        state
            .map(State::isOwned)
            .orElseGet(() -> session.holds("has_database_privilege(current_database(), 'create')"));
    Prerequisites.require(
        mayChange
            && session.holds(
                "(select pg_has_role(relowner, 'usage') from pg_class where oid = "
                    + table.sqlOid()
                    + ")"),
        "The role lacks the privilege to publish %s, which takes owning the table and %s. Have the owner run: %s",
        table.name(),
        state.isPresent() ? "the publication" : "CREATE on the database",
        statement);
    return Optional.of(statement);
  }

  private State verified(ResultSet row) throws SQLException {
    String other = "Set publication to another name, which Loadlock then creates.";
    Prerequisites.require(
        row.getBoolean(1),
        "The publication %s leaves out inserts, updates, deletes or TRUNCATE. %s",
        name,
        other);
    Prerequisites.require(
        !row.getBoolean(2),
        "The publication %s has publish_via_partition_root, which hides the TRUNCATE of a partition. %s",
        name,
        other);
    Prerequisites.require(
        !row.getBoolean(3),
        "The publication %s has a row filter or a column list for %s. %s",
        name,
        table.name(),
        other);
    return new State(row.getBoolean(4), row.getBoolean(5));
  }
}
