package dev.loadlock.postgres;

/** A target whose tables are in PostgreSQL. It takes a {@link PostgresExtract}. */
public interface PostgresBacked {
  PostgresEndpoint endpoint();
}
