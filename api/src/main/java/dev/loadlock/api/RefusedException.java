package dev.loadlock.api;

import java.util.List;

/**
 * The settings or the request are wrong. No run started, and no table changed. The message has a
 * line for each problem.
 */
public final class RefusedException extends LoadlockException {
  private static final long serialVersionUID = 1;

  RefusedException(String message) {
    super(message, null, List.of());
  }
}
