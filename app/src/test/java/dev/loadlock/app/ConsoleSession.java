package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.app.web.console.Links;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;

/** Uses the console over plain HTTP, as a browser without scripts does. */
final class ConsoleSession {
  private static final Pattern FORM_TOKEN = Pattern.compile("name=\"csrf\" value=\"(\\w+)\"");

  private final Served server;
  String cookie = "";
  String formToken = "";

  /** Someone who has opened the sign-in page. */
  ConsoleSession(Served server) {
    this.server = server;
    read(Served.send(server.request("/sign-in")));
  }

  static ConsoleSession of(Served server, String user, String password) {
    ConsoleSession session = new ConsoleSession(server);
    assertThat(session.signIn(user, password, "/").statusCode()).isEqualTo(303);
    return session;
  }

  HttpResponse<String> signIn(String user, String password, String next) {
    HttpResponse<String> reply =
        read(
            call(
                "POST /sign-in name="
                    + user
                    + "&password="
                    + Links.encode(password)
                    + "&next="
                    + Links.encode(next)));
    read(call("GET /"));
    return reply;
  }

  /** {@code call} is a method, a path and perhaps a form's fields. */
  HttpResponse<String> call(String call) {
    return Served.send(request(call, formToken));
  }

  HttpRequest.Builder request(String call, String token) {
    String[] parts = call.split(" ", 3);
    HttpRequest.Builder request = server.request(parts[1]).header("Cookie", cookie);
    return parts[0].equals("GET")
        ? request
        : request
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "csrf=" + token + (parts.length < 3 ? "" : "&" + parts[2])));
  }

  /** Where an answer sends the browser; empty text if nowhere. */
  static String destination(HttpResponse<String> reply) {
    return reply.headers().firstValue("Location").orElse("");
  }

  private HttpResponse<String> read(HttpResponse<String> reply) {
    reply
        .headers()
        .firstValue("Set-Cookie")
        .ifPresent(set -> cookie = set.substring(0, set.indexOf(';')));
    FORM_TOKEN
        .matcher(reply.body())
        .results()
        .findFirst()
        .ifPresent(found -> formToken = found.group(1));
    return reply;
  }
}
