package dev.loadlock.control.state;

import java.util.Optional;

/** The latest definition of each table that {@code copy} or a Java program has loaded. */
public record CopyDefinitions(StateDatabase database) {
  public void remember(String name, String definition) {
    database.transaction(
        handle -> {
          handle.execute("delete from copies where lower(name) = lower(?)", name);
          return handle.execute(
              "insert into copies (name, definition) values (?, ?)", name, definition);
        });
  }

  public Optional<String> find(String name) {
    return database.transaction(
        handle ->
            handle
                .select("select definition from copies where lower(name) = lower(?)", name)
                .mapTo(String.class)
                .findOne());
  }

  public Optional<String> latest() {
    return database.transaction(
        handle ->
            handle
                .select("select definition from copies order by id desc limit 1")
                .mapTo(String.class)
                .findOne());
  }
}
