package dev.loadlock.control.users;

import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.state.StateSession;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/**
 * Limits guesses at a password, across restarts and machines. One address runs out of guesses long
 * before the name does, so it cannot lock the user out.
 */
public record SignInThrottle(StateDatabase database) {
  private static final Duration MEMORY = Duration.ofMinutes(15);
  private static final int FROM_ONE_ADDRESS = 5;
  private static final int FROM_ANYWHERE = 50;

  /** Counts a try as failed before it is judged, so that tries made at once are all counted. */
  public void admit(String name, String address, Instant now) {
    database.transaction(
        session -> {
          session.execute(
              "delete from failed_sign_ins where at <= ?", now.minus(MEMORY).toEpochMilli());
          refuseAt(FROM_ONE_ADDRESS, session, now, " and address = ?", key(name), address);
          refuseAt(FROM_ANYWHERE, session, now, "", key(name));
          return session.execute(
              "insert into failed_sign_ins values (?, ?, ?)",
              key(name),
              address,
              now.toEpochMilli());
        });
  }

  public void forgive(String name, String address) {
    database.execute(
        "delete from failed_sign_ins where name_hash = ? and address = ?", key(name), address);
  }

  public void forgiveEverywhere(String name) {
    database.execute("delete from failed_sign_ins where name_hash = ?", key(name));
  }

  private static void refuseAt(
      int limit, StateSession session, Instant now, String condition, Object... values) {
    session
        .select(
            "select at from failed_sign_ins where name_hash = ?"
                + condition
                + " order by at desc limit 1 offset "
                + (limit - 1),
            values)
        .find(row -> Instant.ofEpochMilli(row.getLong(1)))
        .ifPresent(
            oldest -> {
              throw new Throttled(Duration.between(now, oldest.plus(MEMORY)));
            });
  }

  // The name is hashed, since people type their password into that field.
  private static String key(String name) {
    return Credentials.hash(name.toLowerCase(Locale.ROOT));
  }
}
