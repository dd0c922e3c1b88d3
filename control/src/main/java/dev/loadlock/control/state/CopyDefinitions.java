package dev.loadlock.control.state;

import java.util.Optional;

/** The latest definition of each table that {@code copy} or a Java program has loaded. */
public record CopyDefinitions(StateDatabase database) {
  public void remember(String name, String definition) {
    database.transaction(
        session -> {
          session.execute("delete from copies where lower(name) = lower(?)", name);
          return session.execute(
              "insert into copies (name, definition) values (?, ?)", name, definition);
        });
  }

  public Optional<String> find(String name) {
    return database.transaction(
        session ->
            session
                .select("select definition from copies where lower(name) = lower(?)", name)
                .find(row -> row.getString(1)));
  }

  public Optional<String> latest() {
    return database.transaction(
        session ->
            session
                .select("select definition from copies order by id desc limit 1")
                .find(row -> row.getString(1)));
  }
}
