package dev.loadlock.jdbc.reading;

import java.util.List;

/**
 * A table or a view.
 *
 * @param sql its quoted name
 * @param fetchSize what makes its driver stream rows, in small enough portions
 */
public record JdbcRelation(
    String sql, List<JdbcField> fields, int fetchSize, List<String> warnings) {}
