package dev.loadlock.postgres.writer;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.table.Column;
import dev.loadlock.sql.Quote;
import java.util.List;

/**
 * A column as PostgreSQL has it.
 *
 * @param column what the pipeline is told: an enum or a {@code varchar(20)} is text
 * @param type the SQL type, with its limits; a domain's is its base type
 */
record DeclaredColumn(Column column, String type) {
  static DeclaredColumn of(Column column) {
    return new DeclaredColumn(column, StoredTypes.name(column.type()));
  }

  static String definitions(List<DeclaredColumn> columns) {
    return columns.stream().map(DeclaredColumn::definition).collect(joining(", "));
  }

  String name() {
    return column.name();
  }

  String definition() {
    return Quote.identifier(name()) + " " + type;
  }
}
