package dev.loadlock.control.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.control.state.StateDatabase;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Tokens, and the sessions of the console. Neither is accepted as the other. Their secrets are 256
 * random bits, which a fast hash protects as well as a slow one would.
 */
public record Credentials(StateDatabase database) {
  private static final int SECRET_BYTES = 32;
  // Lets a scanner for leaked secrets know one.
  private static final String TOKEN_PREFIX = "llk_";
  private static final SecureRandom RANDOM = new SecureRandom();

  public Token.Issued issueToken(User user, String label, Instant now) {
    String secret = TOKEN_PREFIX + newSecret();
    long id =
        database.transaction(
            session ->
                session
                    .select(
                        "insert into tokens (user_name, secret_hash, label, issued_at) values (?, ?, ?, ?) returning id",
                        user.name(),
                        hash(secret),
                        label,
                        now.toString())
                    .one(row -> row.getLong(1)));
    return new Token.Issued(new Token(id, user.name(), label, now), secret);
  }

  public List<Token> tokens(User user) {
    return database.read(
        session ->
            session
                .select(
                    "select id, label, issued_at from tokens where user_name = ? order by id",
                    user.name())
                .list(
                    row ->
                        new Token(
                            row.getLong(1),
                            user.name(),
                            row.getString(2),
                            Instant.parse(row.getString(3)))));
  }

  public void revoke(Token token) {
    database.execute("delete from tokens where id = ?", token.id());
  }

  public Optional<Identity> byToken(String secret) {
    return database.read(
        session ->
            session
                .select(
                    "select users.*, tokens.id from users join tokens on user_name = name where secret_hash = ?",
                    hash(secret))
                .find(row -> UserStore.read(row).identity().by(row.getLong("id"))));
  }

  /** Returns the session's secret. */
  public String openSession(User user, Instant now, Instant end) {
    String secret = newSecret();
    database.execute("delete from sessions where ends_at <= ?", now.toEpochMilli());
    database.execute(
        "insert into sessions values (?, ?, ?)", hash(secret), user.name(), end.toEpochMilli());
    return secret;
  }

  public Optional<User> bySession(String secret, Instant now) {
    return database.read(
        session ->
            session
                .select(
                    "select users.* from users join sessions on user_name = name where secret_hash = ? and ends_at > ?",
                    hash(secret),
                    now.toEpochMilli())
                .find(row -> UserStore.read(row)));
  }

  public void closeSession(String secret) {
    database.execute("delete from sessions where secret_hash = ?", hash(secret));
  }

  public void closeSessions(User user) {
    database.execute("delete from sessions where user_name = ?", user.name());
  }

  public static String newSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    RANDOM.nextBytes(secret);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
  }

  public static String hash(String secret) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
