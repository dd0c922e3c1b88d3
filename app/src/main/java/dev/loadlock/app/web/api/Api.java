package dev.loadlock.app.web.api;

import dev.loadlock.app.json.JsonOutput;
import dev.loadlock.app.web.Exchange;
import dev.loadlock.app.web.HttpFailure;
import dev.loadlock.app.web.Route;
import dev.loadlock.app.web.Site;
import dev.loadlock.control.users.Identity;
import io.javalin.http.ContentType;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes for programs. They take a token, never a cookie, so no other site can call them. */
public final class Api implements Site {
  private static final String BEARER = "Bearer ";

  @Override
  public List<Route> routes() {
    return List.of(
        new Route(
            HandlerType.GET,
            "/healthz",
            Route.Access.PUBLIC,
            exchange -> send(exchange, Map.of(), List.of())));
  }

  @Override
  public boolean covers(String path) {
    return path.startsWith("/api/");
  }

  @Override
  public Identity admit(Exchange anonymous) {
    return Optional.ofNullable(anonymous.http().header("Authorization"))
        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
        .flatMap(
            header ->
                anonymous.workspace().users().byToken(header.substring(BEARER.length()).strip()))
        .orElseThrow(
            () ->
                new HttpFailure(
                    HttpStatus.UNAUTHORIZED,
                    "Send a valid token, as in Authorization: Bearer TOKEN. To make one: loadlock users token NAME"));
  }

  @Override
  public void explain(Exchange exchange, HttpFailure failure) {
    if (failure.status() == HttpStatus.UNAUTHORIZED) {
      exchange.http().header("WWW-Authenticate", "Bearer");
    }
    send(exchange, Map.of(), failure.reasons());
  }

  private static void send(Exchange exchange, Map<String, Object> fields, List<String> errors) {
    StringWriter text = new StringWriter();
    JsonOutput document = new JsonOutput(text);
    fields.forEach(document::field);
    document.finish(errors.isEmpty(), errors);
    exchange.http().contentType(ContentType.APPLICATION_JSON).result(text.toString());
  }
}
