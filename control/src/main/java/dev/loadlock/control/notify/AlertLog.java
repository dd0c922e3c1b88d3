package dev.loadlock.control.notify;

import dev.loadlock.control.state.StateDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What people have been told of, so that all processes together say each thing once. */
public record AlertLog(StateDatabase database) {
  public Optional<Instant> lastRaised(String topic) {
    return database.read(
        session ->
            session
                .select("select at from alerts where topic = ?", scoped(topic))
                .find(row -> Instant.ofEpochMilli(row.getLong(1))));
  }

  /** Returns false if the topic was raised less than {@code quiet} ago. */
  public boolean raise(String topic, Instant now, Duration quiet) {
    return database.execute(
            "insert into alerts values (?, ?) on conflict (topic) do update set at = excluded.at where alerts.at <= ?",
            scoped(topic),
            now.toEpochMilli(),
            now.minus(quiet).toEpochMilli())
        == 1;
  }

  /** Returns whether the topic had been raised. */
  public boolean clear(String topic) {
    return database.execute("delete from alerts where topic = ?", scoped(topic)) == 1;
  }

  private String scoped(String topic) {
    return database.scope().whole() + topic;
  }

  public void noteConsole(String address) {
    database.transaction(
        session -> {
          session.execute("delete from console_address");
          return session.execute("insert into console_address values (?)", address);
        });
  }

  /** Returns where the console was last served. */
  public Optional<String> console() {
    return database.read(
        session ->
            session.select("select address from console_address").find(row -> row.getString(1)));
  }
}
