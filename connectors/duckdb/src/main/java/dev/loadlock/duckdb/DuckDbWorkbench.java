package dev.loadlock.duckdb;

import dev.loadlock.core.table.Column;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.text.Fields;
import dev.loadlock.sql.ConnectedSession;
import dev.loadlock.sql.Workbench;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Its scratch tables are temporary, so they end with the connection. */
record DuckDbWorkbench(ConnectedSession session, DuckDbCatalog catalog) implements Workbench {
  static String stageName() {
    return DuckDbCatalog.STAGE_PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  @Override
  public List<Column> columnsOf(TableName table) {
    return catalog.columns(table);
  }

  @Override
  public Workbench showingValues(boolean show) {
    return new DuckDbWorkbench(session.showingValues(show), catalog);
  }

  @Override
  public void keep(TableName table, String query) {
    session.execute("create table " + session.dialect().table(table) + " as " + query);
  }

  @Override
  public String scratch(String query) {
    String name = "temp.main." + stageName();
    session.execute("create temp table " + name + " as " + query);
    return name;
  }

  /** The driver takes longer over each cell than the engine and Java over packing it. */
  @Override
  public List<List<@Nullable String>> texts(List<String> cells, String rest) {
    return session.list(
        "select json_array(" + String.join(", ", cells) + ") " + rest,
        row -> Fields.parseTexts(row.getString(1)));
  }

  // DuckDB's foreign keys only refuse.
  @Override
  public boolean deletesNothingElse() {
    return session.number("select count(*) from duckdb_triggers()") == 0;
  }

  // Only values that are about to be replaced can fail this cast; the others have been verified.
  @Override
  public String converted(String value, ColumnType from, ColumnType to) {
    return "try_cast(" + value + " as " + DuckDbTypes.name(to) + ")";
  }
}
