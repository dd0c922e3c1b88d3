package dev.loadlock.postgres.target;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.sql.SqlSession;
import dev.loadlock.sql.Workbench;
import java.util.List;

/** Its scratch tables are among a stage's, and go with them. */
record PostgresWorkbench(SqlSession session, StageTables tables) implements Workbench {
  @Override
  public List<Column> columnsOf(TableName table) {
    return new PostgresCatalog(session).columns(table);
  }

  @Override
  public String scratch(String query) {
    String name = tables.create(StageTables.Place.ASIDE, "as " + query);
    session.execute("analyze " + name);
    return name;
  }

  @Override
  public String converted(String value, ColumnType from, ColumnType to) {
    return Conversion.retyped(value, from, to);
  }
}
