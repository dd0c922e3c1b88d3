package dev.loadlock.postgres.source;

import dev.loadlock.core.project.TableSettings;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.Spare;
import dev.loadlock.core.source.Database;
import dev.loadlock.core.source.Source;
import dev.loadlock.core.source.SourceTable;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.Target;
import dev.loadlock.postgres.PostgresEndpoint;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A connection, as a source's tables see it. */
public record PostgresDatabase(
    PostgresEndpoint endpoint, Spare<Connection> spare, Predicate<SourceTable> hasOwnLoad)
    implements Database {
  public PostgresDatabase(PostgresEndpoint endpoint) {
    this(endpoint, new Spare<>(Session::disconnect), table -> false);
  }

  @Override
  public Database loadingApart(Predicate<SourceTable> selected) {
    return new PostgresDatabase(endpoint, spare, selected);
  }

  @Override
  public List<SourceTable> tables(Cancellation cancellation) {
    try (Snapshot snapshot =
        Snapshot.open(
            endpoint, new Patience(TableSettings.DEFAULT_LOCK_TIMEOUT, cancellation), true)) {
      return new Catalog(snapshot).tables();
    }
  }

  @Override
  public Source table(SourceTable table, Optional<String> where, Target target) {
    return new PostgresSource(endpoint, spare, table, where, hasOwnLoad, target);
  }
}
