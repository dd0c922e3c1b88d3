package dev.loadlock.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadlock.app.cli.Cli;
import dev.loadlock.app.terminal.Screen;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.control.execution.RunListener;
import dev.loadlock.control.requests.Proposal;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.guard.BuiltInGuards.EmptySourceGuard;
import dev.loadlock.core.run.Cancellation;
import dev.loadlock.testkit.Polling;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs {@code serve} on a sandbox, on a free loopback port, and calls its API. */
final class Served implements AutoCloseable {
  /** A setting that keeps a load going until it is stopped. */
  static final String ENDLESS =
      "where = 'id < (select sum(hash(range) % 2) from range(1000000000000))'";

  private static final Pattern ADDRESS = Pattern.compile("(http://\\S+)\\s");
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();

  final String address;
  final ApiDescription description;
  final StringWriter output = new StringWriter();

  private final Sandbox sandbox;
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<Integer> status;

  Served(Sandbox sandbox) {
    this.sandbox = sandbox;
    Screen screen = new Screen(new PrintWriter(output), 0, false);
    status =
        CompletableFuture.supplyAsync(
            () ->
                Cli.run(
                    new String[] {"serve", "--port", "0"},
                    sandbox.folder,
                    () -> Main.caller(sandbox.environment, cancellation),
                    new Terminal(screen, screen, "loadlock")),
            work -> new Thread(work).start());
    Polling.until(() -> status.isDone() || ADDRESS.matcher(output.toString()).find());
    Matcher printed = ADDRESS.matcher(output.toString());
    assertThat(printed.find()).as(output.toString()).isTrue();
    address = printed.group(1);
    description = new ApiDescription(Sandbox.parse(send(request("/api/v1/openapi.json")).body()));
  }

  /** Adds a user, and returns a token of theirs. */
  String token(String user, String grants) {
    sandbox.json(0, "users", "add", user, "--grant", grants, "--no-password");
    return sandbox.json(0, "users", "token", user).get("token").asText();
  }

  /**
   * Has a user's assistant ask to turn a load's empty-source guard off. Returns the request's id.
   */
  long pendingRequest(String user, String load) {
    try (Workspace workspace =
        Workspace.open(sandbox.folder, Main.caller(sandbox.environment, new Cancellation()))) {
      return workspace
          .as(workspace.users().show(user).identity().through("bot"))
          .requests()
          .propose(
              Proposal.setGuards(
                  List.of(load), Map.of(EmptySourceGuard.RULE, "off"), Optional.of("a sale")),
              unasked -> Optional.empty(),
              RunListener.NONE)
          .request()
          .orElseThrow()
          .id();
    }
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(address + path)).timeout(PATIENCE);
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** {@code call} is a method, a path and perhaps JSON, in which ' stands for ". */
  HttpResponse<String> call(String token, String call) {
    String[] parts = call.split(" ", 3);
    return send(
        request(parts[1])
            .header("Authorization", "Bearer " + token)
            .method(
                parts[0],
                parts.length < 3
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(parts[2].replace('\'', '"'))));
  }

  /** As {@link #call}, for a path under the API's. */
  JsonNode api(int expected, String token, String call) {
    HttpResponse<String> reply = call(token, call.replaceFirst(" ", " /api/v1"));
    assertThat(reply.statusCode()).as(call + ": " + reply.body()).isEqualTo(expected);
    JsonNode document = Sandbox.parse(reply.body());
    assertThat(document.get("ok").asBoolean()).isEqualTo(expected < 400);
    description.verify(call, expected, document);
    return document;
  }

  /** Makes a call that starts a run, and returns that run when it has ended. */
  JsonNode finished(String token, String call) {
    return awaitEnd(token, api(202, token, call));
  }

  /** Returns the run of an answer when it has ended. */
  JsonNode awaitEnd(String token, JsonNode answer) {
    String show = "GET /runs/" + answer.at("/runs/0/id");
    Polling.until(() -> !api(200, token, show).at("/runs/0/status").asText().equals("running"));
    return api(200, token, show).at("/runs/0");
  }

  @Override
  public void close() {
    cancellation.cancel("Stopped by the test.");
    assertThat(status.join()).as(output.toString()).isZero();
  }
}
