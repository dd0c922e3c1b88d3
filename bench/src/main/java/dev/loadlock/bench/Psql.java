package dev.loadlock.bench;

import dev.loadlock.testkit.PostgresServer;
import java.util.List;

/** PostgreSQL's own client, as a baseline. */
final class Psql {
  private Psql() {}

  static List<String> command(String database, String statement) {
    return List.of(
        "psql",
        "-Xq",
        "-h",
        "127.0.0.1",
        "-p",
        Integer.toString(PostgresServer.shared().port()),
        "-U",
        "postgres",
        "-d",
        database,
        "-c",
        statement);
  }
}
