package dev.loadlock.core.source;

import dev.loadlock.core.table.TableName;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Rows in the form in which their source has them, so that a target can take its fastest route. No
 * form passes rows one at a time. Connectors add the forms that only their engines share.
 */
public interface Extract {
  /**
   * An integer column beside the readings: the position of each row's file among those surveyed.
   */
  String FILE_COLUMN = TableName.RESERVED_PREFIX + "_file";

  /**
   * A query that any embedded DuckDB on this machine can run, whatever its session settings. It
   * yields the readings under their target names and types, and {@link #FILE_COLUMN}.
   *
   * @param asText the same rows, if they can also be had without an engine
   */
  record EmbeddedQuery(String sql, Optional<TextRows> asText) implements Extract {
    public EmbeddedQuery(String sql) {
      this(sql, Optional.empty());
    }
  }

  /**
   * Queries that the target runs itself, in one snapshot, with {@code zone} as its time zone and
   * without writing anything else. They yield the readings under their target names and types, and
   * their own position as {@link #FILE_COLUMN}.
   */
  record InTarget(List<String> queries, ZoneId zone) implements Extract {}
}
