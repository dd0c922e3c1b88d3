package dev.loadlock.control.users;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.state.StateDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The users and their history. Names match in any case. */
public record UserStore(StateDatabase database) {
  public List<User> all() {
    return database.read(
        session ->
            session.select("select * from users order by lower(name)").list(row -> read(row)));
  }

  public Optional<User> find(String name) {
    return database.read(
        session ->
            session
                .select("select * from users where lower(name) = lower(?)", name)
                .find(row -> read(row)));
  }

  public Optional<String> passwordHash(String name) {
    return database.read(
        session ->
            session
                .select(
                    "select password_hash from users where lower(name) = lower(?) and password_hash is not null",
                    name)
                .find(row -> row.getString(1)));
  }

  public void add(String name, List<Grant> grants, Optional<String> passwordHash, Instant now) {
    database.execute(
        "insert into users values (?, ?, ?, ?)",
        name,
        spell(grants),
        passwordHash.orElse(null),
        now.toString());
  }

  public void setGrants(User user, List<Grant> grants) {
    database.execute("update users set grants = ? where name = ?", spell(grants), user.name());
  }

  public void setPassword(User user, String hash) {
    database.execute("update users set password_hash = ? where name = ?", hash, user.name());
  }

  public void remove(User user) {
    database.execute("delete from users where name = ?", user.name());
  }

  public void note(UserEvent event) {
    database.execute(
        "insert into user_history (at, actor, user_name, summary) values (?, ?, ?, ?)",
        event.at().toString(),
        event.actor(),
        event.user(),
        event.summary());
  }

  /** Returns the events of one user or of all, newest first. */
  public List<UserEvent> history(Optional<String> user) {
    return database.read(
        session ->
            session
                .select(
                    "select at, actor, user_name, summary from user_history"
                        + (user.isPresent() ? " where lower(user_name) = lower(?)" : "")
                        + " order by id desc",
                    user.stream().toArray())
                .list(
                    row ->
                        new UserEvent(
                            Instant.parse(row.getString(1)),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4))));
  }

  static User read(ResultSet row) throws SQLException {
    return new User(
        row.getString("name"),
        Grant.parseAll(List.of(row.getString("grants"))),
        row.getString("password_hash") != null,
        Instant.parse(row.getString("created_at")));
  }

  private static String spell(List<Grant> grants) {
    return grants.stream().map(Grant::toString).collect(joining(","));
  }
}
