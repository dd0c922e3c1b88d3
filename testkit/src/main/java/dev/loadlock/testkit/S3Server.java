package dev.loadlock.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadlock.core.run.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway SeaweedFS on free loopback ports. It checks signatures, heeds conditional requests,
 * and stops with the JVM.
 */
public final class S3Server {
  public static final String ACCESS_KEY = "test-access-key";
  public static final String SECRET_KEY = "test-secret-key";

  /** A second user, with the same secret, who may list and do nothing else. */
  public static final String LISTING_ACCESS_KEY = "test-listing-key";

  public static final String REGION = "us-east-1";

  private static final Duration STARTUP = Duration.ofSeconds(90);
  private static final List<String> SERVICES = List.of("s3", "filer", "master", "volume");
  private static final String USERS =
      """
      {"identities": [
        {"name": "all", "credentials": [{"accessKey": "%1$s", "secretKey": "%3$s"}],
         "actions": ["Admin", "Read", "Write", "List"]},
        {"name": "listing", "credentials": [{"accessKey": "%2$s", "secretKey": "%3$s"}],
         "actions": ["List"]}]}
      """;
  private static @Nullable S3Server shared;

  private final Path home = Files.createTempDirectory("loadlock-s3-");
  private final List<Integer> ports =
      Stream.generate(Programs::freePort).distinct().limit(2L * SERVICES.size()).toList();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicInteger buckets = new AtomicInteger();
  private final Process process;

  private S3Server() throws IOException {
    System.setProperty("aws.disableEc2Metadata", "true");
    ProcessBuilder serve =
        new ProcessBuilder(command())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile());
    serve.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    serve.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    // Each bucket would otherwise start with seven volumes.
    serve.environment().put("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
    process = serve.start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    long start = System.nanoTime();
    while (!isReady()) {
      if (!process.isAlive() || System.nanoTime() - start > STARTUP.toNanos()) {
        throw new IllegalStateException(
            "SeaweedFS did not start: " + Files.readString(home.resolve("log")));
      }
      new Cancellation().sleep(Duration.ofMillis(50));
    }
  }

  /** The server of this JVM, started on first use. */
  public static synchronized S3Server shared() {
    if (shared == null) {
      try {
        shared = new S3Server();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** The port of the S3 API. */
  public int port() {
    return ports.get(0);
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port();
  }

  /** Creates an empty bucket, and returns its name. */
  public String createBucket() {
    String name = "bucket" + buckets.incrementAndGet();
    try {
      int status = filer("/buckets/" + name + "/", "");
      if (status != 201) {
        throw new IllegalStateException("SeaweedFS answered " + status + " to a new bucket");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return name;
  }

  /** The lines under {@code [connections.NAME]}. */
  public String connectionSettings(String bucket) {
    return connectionSettings(bucket, endpoint());
  }

  /** As {@link #connectionSettings(String)}, by way of a proxy. */
  public String connectionSettings(String bucket, String endpoint) {
    return """
        kind = 's3'
        bucket = '%s'
        endpoint = '%s'
        region = '%s'
        access_key_id = '%s'
        secret_access_key = '%s'
        """
        .formatted(bucket, endpoint, REGION, ACCESS_KEY, SECRET_KEY);
  }

  /** What a process needs to reach this server, and no other, by the AWS default chain. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL_S3",
        endpoint(),
        "AWS_REGION",
        REGION,
        "AWS_ACCESS_KEY_ID",
        ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY",
        SECRET_KEY,
        "AWS_SESSION_TOKEN",
        "",
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  private List<String> command() throws IOException {
    String programs = Programs.servers("seaweedfs");
    Path users =
        Files.writeString(
            home.resolve("users.json"),
            USERS.formatted(ACCESS_KEY, LISTING_ACCESS_KEY, SECRET_KEY));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(programs, "weed").toString(),
                "-logtostderr=true",
                "server",
                "-dir=" + home,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=10000",
                "-volume.minFreeSpace=0",
                "-filer",
                "-filer.localSocket=" + home.resolve("filer.sock"),
                "-s3",
                "-s3.config=" + users,
                "-s3.iam=false",
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + home.resolve("s3.sock")));
    Iterator<Integer> port = ports.iterator();
    for (String service : SERVICES) {
      command.add("-" + service + ".port=" + port.next());
      command.add("-" + service + ".port.grpc=" + port.next());
    }
    return command;
  }

  /** The API listens before a volume server has joined, so this tries a write too. */
  private boolean isReady() {
    try {
      return send(HttpRequest.newBuilder(URI.create(endpoint() + "/status"))) == 200
          && filer("/ready", "ready") == 201;
    } catch (IOException notYet) {
      return false;
    }
  }

  /** Writes a file, or with no content a folder, behind the S3 API, where nothing is signed. */
  private int filer(String path, String content) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get(2) + path));
    return send(
        content.isEmpty()
            ? request.POST(HttpRequest.BodyPublishers.noBody())
            : request.PUT(HttpRequest.BodyPublishers.ofString(content, UTF_8)));
  }

  private int send(HttpRequest.Builder request) throws IOException {
    try {
      return http.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private void stop() {
    process.destroyForcibly().onExit().join();
    List<String> remove = new ArrayList<>(List.of("rm", "-rf", home.toString()));
    // It has no option to put these elsewhere.
    for (int i = 0; i < SERVICES.size(); i++) {
      remove.add("/tmp/seaweedfs-%s-grpc-%d.sock".formatted(SERVICES.get(i), ports.get(2 * i + 1)));
    }
    Programs.run(remove);
  }
}
