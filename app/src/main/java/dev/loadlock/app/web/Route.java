package dev.loadlock.app.web;

import io.javalin.http.HandlerType;
import java.util.function.Consumer;

/**
 * One thing that the server answers.
 *
 * @param path with parameters in braces: {@code /runs/{id}}
 */
public record Route(HandlerType method, String path, Access access, Consumer<Exchange> handler) {
  /** Who reaches the handler. What they may do there is for the service layer to say. */
  public enum Access {
    /** Anyone, as a caller without grants. */
    PUBLIC,
    /** Whom the site admits. */
    SIGNED_IN
  }

  @Override
  public String toString() {
    return method.name() + " " + path;
  }
}
