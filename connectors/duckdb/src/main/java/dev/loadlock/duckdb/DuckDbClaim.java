package dev.loadlock.duckdb;

import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Claim;
import dev.loadlock.core.target.Stage;
import dev.loadlock.core.target.StageRequest;
import dev.loadlock.core.target.TableState;

/** A table of an open DuckDB file, which nothing else can change while the claim lasts. */
final class DuckDbClaim implements Claim {
  private final DuckDbFile.Lease lease;
  private final TableName table;
  private TableState state;

  DuckDbClaim(DuckDbFile.Lease lease, TableName table, TableState state) {
    this.lease = lease;
    this.table = table;
    this.state = state;
  }

  @Override
  public TableState state() {
    return state;
  }

  @Override
  public Stage stage(StageRequest request) {
    DuckDbCatalog catalog = lease.catalog();
    lease.alone(() -> catalog.createSchema(table.schema()));
    DuckDbStage stage =
        new DuckDbStage(
            this, lease.session().showingValues(request.showValues()), catalog, request);
    try {
      stage.fill();
      return stage;
    } catch (RuntimeException e) {
      try (stage) {
        throw e;
      }
    }
  }

  TableName table() {
    return table;
  }

  void committed(TableState after) {
    state = after;
  }

  @Override
  public void close() {
    lease.close();
  }
}
