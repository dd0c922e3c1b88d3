package dev.loadlock.sql;

import dev.loadlock.core.table.Column;
import java.util.List;
import java.util.Optional;

/**
 * What one commit gives a quarantine table.
 *
 * @param stored the table's columns now; none if there is no table
 * @param columns those that it must have, in types that alter no value in it
 * @param rows the quoted name of a scratch table with those columns, if there are rows
 */
public record QuarantineShare(List<Column> stored, List<Column> columns, Optional<String> rows) {}
