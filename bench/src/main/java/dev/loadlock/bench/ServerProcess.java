package dev.loadlock.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.testkit.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code loadlock serve} on a free loopback port. */
final class ServerProcess implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Path folder;
  private final String address;
  private final Process process;

  ServerProcess(Path folder) throws IOException {
    this.folder = folder;
    int port = Programs.freePort();
    address = "http://127.0.0.1:" + port;
    process =
        new ProcessBuilder(Workload.loadlock("serve", "--port", Integer.toString(port)))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("serve.log").toFile())
            .start();
  }

  /** Adds a user, and signs them in. */
  Client client(String user, String grants) throws IOException, InterruptedException {
    String password = UUID.randomUUID().toString();
    Process add =
        new ProcessBuilder(
                Workload.loadlock("users", "add", user, "--grant", grants, "--password-stdin"))
            .directory(folder.toFile())
            .start();
    try (OutputStream input = add.getOutputStream()) {
      input.write(password.getBytes(UTF_8));
    }
    add.waitFor();
    Client client =
        new Client(
            Programs.run(Workload.loadlock("users", "token", user, "-c", folder.toString()))
                .strip());
    awaitAnswer(client);
    client.submit("/sign-in", "&name=" + user + "&password=" + password);
    return client;
  }

  ProcessHandle process() {
    return process.toHandle();
  }

  private void awaitAnswer(Client client) throws IOException, InterruptedException {
    while (process.isAlive()) {
      try {
        client.get("/healthz");
        return;
      } catch (ConnectException notYet) {
        Thread.sleep(100);
      }
    }
    throw new IllegalStateException(
        "serve failed: " + Files.readString(folder.resolve("serve.log")));
  }

  /** The first group of the first match. */
  static String find(String pattern, String text) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    if (!found.find()) {
      throw new IllegalStateException("There is no " + pattern + " in: " + text);
    }
    return found.group(1);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  /** One user, with a token for the API and a session for the console. Thread-safe. */
  final class Client {
    private final HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .cookieHandler(new CookieManager())
            .build();
    private final String token;

    private Client(String token) {
      this.token = token;
    }

    String get(String path) throws IOException, InterruptedException {
      return send("GET", path, "", 200);
    }

    /** Starts a load through the API, and returns its run's path. */
    String start(String load) throws IOException, InterruptedException {
      return location(exchange("POST", "/api/v1/runs", "{\"name\": \"" + load + "\"}", 202));
    }

    /** Asks the API about the run at this path. One that has failed is an error. */
    boolean isRunning(String run) throws IOException, InterruptedException {
      String answer = get(run);
      return switch (find("\"status\":\"(\\w+)\"", answer)) {
        case "running" -> true;
        case "succeeded" -> false;
        default -> throw new IllegalStateException("The run failed: " + answer);
      };
    }

    /** Opens a form of the console and sends it. Returns the path to which that leads. */
    String submit(String form, String fields) throws IOException, InterruptedException {
      String csrf = find("name=\"csrf\" value=\"(\\w+)\"", get(form));
      return location(exchange("POST", form, "csrf=" + csrf + fields, 303));
    }

    private static String location(HttpResponse<String> reply) {
      return reply.headers().firstValue("Location").orElseThrow();
    }

    /** Returns the answer's body. Any other status than the expected one is an error. */
    String send(String method, String path, String body, int expected)
        throws IOException, InterruptedException {
      return exchange(method, path, body, expected).body();
    }

    private HttpResponse<String> exchange(String method, String path, String body, int expected)
        throws IOException, InterruptedException {
      boolean isJson = path.startsWith("/api/");
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(address + path))
              .timeout(PATIENCE)
              .header("Authorization", "Bearer " + token)
              .header(
                  "Content-Type", isJson ? "application/json" : "application/x-www-form-urlencoded")
              .method(method, HttpRequest.BodyPublishers.ofString(body))
              .build();
      HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
      if (reply.statusCode() != expected) {
        throw new IOException(method + " " + path + " answered " + reply.statusCode());
      }
      return reply;
    }
  }
}
