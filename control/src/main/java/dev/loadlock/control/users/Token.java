package dev.loadlock.control.users;

import java.time.Instant;

/**
 * What is known of a token, which is never its secret.
 *
 * @param label what it is for; may be empty
 */
public record Token(long id, String user, String label, Instant createdAt) {
  /** A new token, with the secret that is shown only this once. */
  public record Issued(Token token, String secret) {
    @Override
    public String toString() {
      return token.toString();
    }
  }
}
