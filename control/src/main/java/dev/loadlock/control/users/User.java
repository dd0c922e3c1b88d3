package dev.loadlock.control.users;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Someone who may use the server.
 *
 * @param hasPassword false for a user of tokens only, who cannot sign in to the console
 */
public record User(String name, List<Grant> grants, boolean hasPassword, Instant createdAt) {
  public Identity identity() {
    return new Identity(name, Optional.empty(), grants);
  }
}
