package dev.loadlock.sql;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.table.ColumnType;
import dev.loadlock.core.table.TableName;
import java.sql.SQLException;

/** What differs between SQL engines in the statements that they share. */
public interface Dialect {
  /** A table's quoted, fully qualified name. */
  String table(TableName table);

  String type(ColumnType type);

  /**
   * Words a driver's exception.
   *
   * @param showValues false if the message must not quote a cell
   */
  RunFailure explain(SQLException failure, boolean showValues);
}
