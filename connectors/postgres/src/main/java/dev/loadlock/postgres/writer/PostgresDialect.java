package dev.loadlock.postgres.writer;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.postgres.PostgresEndpoint;
import dev.loadlock.sql.Dialect;
import dev.loadlock.sql.Quote;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** PostgreSQL's spellings. */
record PostgresDialect(PostgresEndpoint endpoint) implements Dialect {
  static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final String NO_PRIVILEGE = "42501";
  private static final String NOT_READY = "55000";
  private static final String BAD_REFERENCE = "42P10";

  // Others have no equality (json), or a surprising one (boxes by area), or one that their text
  // shares.
  private static final Pattern COMPARED_BY_VALUE =
      Pattern.compile(
          "(numeric|interval|time|jsonb|inet|cidr|macaddr|money|oid|pg_lsn|(\\w+\\.)?citext)[^\\[]*");

  @Override
  public String table(TableName table) {
    return Quote.identifier(table.schema()) + "." + Quote.identifier(table.name());
  }

  @Override
  public String type(ColumnType type) {
    return StoredTypes.name(type);
  }

  // The cast also makes a domain, an enum or a varchar of the table the same type as the stage's.
  @Override
  public String comparable(String value, ColumnType type) {
    boolean asText =
        type.equals(ColumnType.JSON)
            || (type.kind() == ColumnType.Kind.NATIVE
                && !COMPARED_BY_VALUE.matcher(type.nativeName()).matches());
    return StageCast.cast(value, asText ? "text" : type(type));
  }

  // As values, 1.0 equals 1.00, '1 day' equals '24 hours', and under some collations a equals A.
  @Override
  public String exact(String value, ColumnType type) {
    return type.kind() == ColumnType.Kind.NATIVE
        ? StageCast.cast(value, "text")
        : ordered(value, type);
  }

  @Override
  public String ordered(String value, ColumnType type) {
    String comparable = comparable(value, type);
    return type.equals(ColumnType.TEXT) ? "(" + comparable + " collate \"C\")" : comparable;
  }

  // IS NOT DISTINCT FROM can only be a nested loop. Arrays hash, and their NULL elements are equal.
  @Override
  public String sameOrBothNull(String left, String right) {
    return "array[" + left + "] = array[" + right + "]";
  }

  @Override
  public String insertInto(String table, String columns) {
    return Dialect.super.insertInto(table, columns) + " overriding system value";
  }

  // A numeric's own hash leaves out its sign, and that of a float's zero is a NULL's.
  @Override
  public String hashable(String value, ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL -> "numeric_send(" + value + ")";
      case REAL -> "float4send(" + value + ")";
      case DOUBLE -> "float8send(" + value + ")";
      default -> value;
    };
  }

  // CopyDigest must come to the same.
  // A record's hash is linear in its fields, so a sum of those would miss values that trade rows.
  @Override
  public String hash(List<String> values) {
    return "hashint8extended(hash_record_extended(row(" + String.join(", ", values) + "), 0), 0)";
  }

  @Override
  public String matches(String text, String pattern) {
    return "(" + text + " ~ " + pattern + ")";
  }

  @Override
  public String unsafeFunctions(String names) {
    return "select proname from pg_proc where lower(proname) in ("
        + names
        + ") and provolatile = 'v'";
  }

  @Override
  public String columnsOfAnyRelation(TableName table) {
    return "select nspname, relname, attname, format_type(atttypid, null) from pg_attribute join pg_class c on c.oid = attrelid join pg_namespace n on n.oid = relnamespace where relkind in ('r', 'p', 'v', 'm', 'f') and attnum > 0 and not attisdropped and lower(nspname) = lower(%s) and lower(relname) = lower(%s)"
        .formatted(Quote.literal(table.schema()), Quote.literal(table.name()));
  }

  @Override
  public RunFailure explain(SQLException failure, boolean showValues) {
    RunFailure plain = endpoint.explain(failure, showValues);
    String fix =
        switch (String.valueOf(failure.getSQLState())) {
          case LOCK_NOT_AVAILABLE ->
              " Another session holds a lock that the run needs. Wait for it to finish, or raise lock_timeout.";
          case NO_PRIVILEGE ->
              plain.getMessage().contains("permission denied")
                      || plain.getMessage().contains("must be owner")
                  ? " See the grants in docs/postgres-target.md."
                  : "";
          case NOT_READY, BAD_REFERENCE ->
              plain.getMessage().toLowerCase(Locale.ROOT).contains("replica identity")
                  ? " It is in a publication, whose subscribers must be able to find its rows. Give it a primary key and REPLICA IDENTITY DEFAULT, or use jsonb for json."
                  : "";
          default -> "";
        };
    return fix.isEmpty()
        ? plain
        : new RunFailure(plain.kind(), plain.getMessage() + fix, plain.getCause());
  }
}
