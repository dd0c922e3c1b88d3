package dev.loadlock.duckdb;

import dev.loadlock.core.database.Database;
import dev.loadlock.core.project.DatabaseKind;
import dev.loadlock.core.settings.Section;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** {@code kind = "duckdb"}, as a source. */
public final class DuckDbDatabaseKind implements DatabaseKind {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public Optional<Database> configure(Section connection) {
    return DuckDbTargetKind.location(connection, UnaryOperator.identity()).map(DuckDbDatabase::new);
  }
}
