package dev.loadlock.postgres.source;

import dev.loadlock.core.source.DatabaseTable;
import dev.loadlock.core.source.SourceTable;
import dev.loadlock.core.source.Survey;
import dev.loadlock.core.source.SurveyRequest;
import dev.loadlock.core.target.Patience;
import dev.loadlock.core.target.Target;
import dev.loadlock.postgres.PostgresBacked;
import dev.loadlock.postgres.PostgresEndpoint;
import java.util.Optional;

/** One table or view. */
record PostgresSource(
    PostgresEndpoint endpoint, SourceTable table, Optional<String> where, Target target)
    implements DatabaseTable {
  @Override
  public String description() {
    return table + " in " + endpoint.description();
  }

  @Override
  public Survey survey(SurveyRequest request) {
    Optional<Filter> filter = where.map(Filter::parse);
    Snapshot snapshot =
        Snapshot.open(
            endpoint,
            new Patience(request.lockTimeout(), request.cancellation()),
            request.showValues());
    try {
      Relation relation = new Catalog(snapshot).open(table, filter);
      Route route =
          target instanceof PostgresBacked postgres
              ? InPlaceRoute.ifPossible(snapshot, relation, postgres.endpoint())
                  .orElseGet(() -> new PipedRoute(snapshot, request.progress()))
              : new BatchRoute(snapshot, relation, request.progress());
      return new PostgresSurvey(snapshot, relation, route, request.zone());
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }
}
