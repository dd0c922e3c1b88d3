package dev.loadlock.app.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loadlock.app.Main;
import dev.loadlock.app.cli.Cli;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.core.run.Cancellation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Loads a row by each of the routes that the demo lacks, from a server in this process. Unless
 * their libraries' classes are archived, starting them takes as long as the rest of a small load.
 */
final class TrialLoads {
  private static final String PROJECT =
      """
      [connections.bucket]
      kind = "s3"
      bucket = "trial"
      region = "us-east-1"
      endpoint = "%1$s"
      access_key_id = "trial-key"
      secret_access_key = "trial-secret"

      [connections.site]
      kind = "http"
      url = "%1$s"

      [sources.from_bucket]
      kind = "files"
      connection = "bucket"
      path = "*.jsonl"
      write_strategy = "append"

      [sources.from_site]
      kind = "files"
      connection = "site"
      path = "rows.jsonl"
      write_strategy = "merge"
      unique_key = ["id"]

      [sources.from_api]
      kind = "rest"
      records = ""
      url = "%1$s/rows.jsonl"
      """;
  private static final String ROW = "{\"id\": 1, \"day\": \"2024-01-31\", \"tags\": [\"a\"]}\n";
  private static final String LISTING =
      """
      <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>rows.jsonl</Key><Size>%d</Size>
      <LastModified>2024-01-31T00:00:00Z</LastModified><ETag>"one"</ETag></Contents></ListBucketResult>
      """
          .formatted(ROW.length());

  private TrialLoads() {}

  /** Returns the exit status of the loads. */
  static int runIn(Path folder, Terminal terminal) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", TrialLoads::answer);
    server.start();
    try {
      Files.writeString(
          Files.createDirectories(folder).resolve("loadlock.toml"),
          PROJECT.formatted("http://127.0.0.1:" + server.getAddress().getPort()));
      return Cli.run(
          new String[] {"load"}, folder, () -> Main.caller(Map.of(), new Cancellation()), terminal);
    } finally {
      server.stop(0);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body =
          (exchange.getRequestURI().getPath().endsWith(".jsonl") ? ROW : LISTING).getBytes(UTF_8);
      exchange.getResponseHeaders().add("ETag", "\"one\"");
      exchange.getResponseHeaders().add("Last-Modified", "Wed, 31 Jan 2024 00:00:00 GMT");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.getResponseHeaders().add("Content-Length", Integer.toString(body.length));
        exchange.sendResponseHeaders(200, -1);
      } else {
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }
}
