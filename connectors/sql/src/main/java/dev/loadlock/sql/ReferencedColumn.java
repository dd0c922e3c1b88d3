package dev.loadlock.sql;

import dev.loadlock.core.measure.RowRule;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Words;
import java.util.Comparator;
import java.util.List;

/**
 * The column that {@code references} names.
 *
 * @param tables where its values are, each ready to follow FROM
 */
record ReferencedColumn(Column column, List<String> tables) {
  private record Found(TableName table, Column column) {}

  /** Names match ignoring case, the exact spelling first. */
  static ReferencedColumn find(SqlSession session, RowRule.Referring rule) {
    List<Found> found =
        session.list(
            session.dialect().columnsOfAnyRelation(rule.table()),
            row ->
                new Found(
                    new TableName(row.getString(1), row.getString(2)),
                    new Column(
                        row.getString(3),
                        ColumnType.parse(row.getString(4))
                            .orElse(
                                row.getString(4).matches("numeric.*|U?\\w*INT(EGER)?")
                                    ? ColumnType.decimal(ColumnType.MAX_PRECISION, 0)
                                    : ColumnType.nativeType(row.getString(4))))));
    if (found.isEmpty()) {
      throw new RunFailure(
          "checks.references names %s, which does not exist. Load it first, or correct the name."
              .formatted(rule.table()));
    }
    TableName table =
        found.stream().anyMatch(one -> one.table().equals(rule.table()))
            ? rule.table()
            : found.get(0).table();
    return among(
        rule,
        found.stream().filter(one -> one.table().equals(table)).map(Found::column).toList(),
        List.of(session.dialect().table(table)));
  }

  static ReferencedColumn among(RowRule.Referring rule, List<Column> columns, List<String> tables) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(rule.column()))
        .min(Comparator.comparing(column -> !column.name().equals(rule.column())))
        .map(column -> new ReferencedColumn(column, tables))
        .orElseThrow(
            () ->
                new RunFailure(
                    "checks.references names the column %s, which %s does not have%s."
                        .formatted(
                            rule.column(),
                            rule.table(),
                            Words.nearest(
                                    rule.column(), columns.stream().map(Column::name).toList())
                                .map("; the nearest is "::concat)
                                .orElse(""))));
  }
}
