package dev.loadlock.app.json;

import static dev.loadlock.app.json.Documents.object;

import dev.loadlock.control.users.Token;
import dev.loadlock.control.users.User;
import dev.loadlock.control.users.UserEvent;
import java.util.List;
import java.util.Map;

/** Whole answers about users, in the manner of {@link Documents}. */
public final class UserDocuments {
  private UserDocuments() {}

  public static Map<String, Object> users(List<User> users) {
    return Map.of(
        "users",
        users.stream()
            .map(
                user ->
                    object(
                        "name", user.name(),
                        "grants", user.grants(),
                        "has_password", user.hasPassword(),
                        "created_at", user.createdAt()))
            .toList());
  }

  public static Map<String, Object> tokens(List<Token> tokens) {
    return Map.of("tokens", tokens.stream().map(UserDocuments::token).toList());
  }

  public static Map<String, Object> issued(Token.Issued issued) {
    Map<String, Object> document = token(issued.token());
    document.put("token", issued.secret());
    return document;
  }

  public static Map<String, Object> history(List<UserEvent> events) {
    return Map.of(
        "entries",
        events.stream()
            .map(
                event ->
                    object(
                        "at", event.at(),
                        "actor", event.actor(),
                        "user", event.user(),
                        "summary", event.summary()))
            .toList());
  }

  private static Map<String, Object> token(Token token) {
    return object(
        "id", token.id(),
        "user", token.user(),
        "label", token.label(),
        "created_at", token.createdAt());
  }
}
