package dev.loadlock.s3;

import static dev.loadlock.core.run.RunFailure.Kind.PERMANENT;
import static dev.loadlock.core.run.RunFailure.Kind.RETRYABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadlock.ports.source.StoredObject;
import dev.loadlock.testkit.S3Proxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class BucketTest extends InBucket {
  @Test
  void aListingGoesPastItsFirstPageAndIsNeverCutShort() {
    List<String> keys = IntStream.range(0, 1003).mapToObj("in/%04d"::formatted).toList();
    keys.parallelStream().forEach(key -> bucket.put(key, new byte[0]));
    put("index", "outside");

    assertThat(proxied.list("in/", running).stream().map(StoredObject::key)).isEqualTo(keys);
    assertThat(proxy.requests()).hasSize(2);
    assertThat(bucket.listOneLevel("in", running).stream().map(StoredObject::key))
        .containsExactly("index");

    proxy.follow(
        (request, reply) -> reply.get().replace("NextContinuationToken", "LostContinuationToken"));
    fails(PERMANENT, () -> proxied.list("in/", running)).contains("not a complete one");
  }

  @Test
  @Tag("thorough") // Only SeaweedFS drops the slash of a prefix.
  void keysOutsideThePrefixAreNotPassedOffAsBelowIt() {
    put("in/day=1/a.csv", "id");
    fails(PERMANENT, () -> bucket.list("/in/", running)).contains("without a leading");
  }

  @Test
  void oddKeysAreListedAndReadAsTheyAre() {
    List<String> keys =
        List.of("a b.csv", "a+b.csv", "a%20b.csv", "größe/数据.csv", "q?x=1&y#z", "a..b", "t\tab");
    keys.forEach(key -> put(key, key));

    List<StoredObject> listed = bucket.list("", running);

    assertThat(listed.stream().map(StoredObject::key)).containsExactlyInAnyOrderElementsOf(keys);
    for (StoredObject object : listed) {
      bucket.download(object, folder.resolve("copy"), running);
      assertThat(folder.resolve("copy")).hasBinaryContent(bytes(object.key()));
    }
  }

  @Test
  void aLargeFileGoesUpInPartsAndComesBackEqual() throws IOException {
    Path file = largeFile();
    // The first part waits for the last, so they must be sent together, and end out of order.
    CompletableFuture<String> last = new CompletableFuture<>();
    proxy.follow(
        (request, reply) -> {
          if (request.contains("partNumber=1")) {
            assertThat(last).succeedsWithin(Duration.ofSeconds(20));
          }
          String answer = reply.get();
          if (request.contains("partNumber=3")) {
            last.complete(answer);
          }
          return answer;
        });

    proxied.upload("large", file, running);
    bucket.download(bucket.find("large", running).orElseThrow(), folder.resolve("copy"), running);

    assertThat(proxy.requests()).filteredOn(request -> request.contains("partNumber")).hasSize(3);
    assertThat(Files.mismatch(file, folder.resolve("copy"))).isEqualTo(-1);
  }

  @Test
  void anUploadThatFailsLeavesNoObjectAndNoParts() throws IOException {
    Path file = largeFile();
    proxy.follow(
        (request, reply) ->
            request.contains("partNumber") ? S3Proxy.error(403, "AccessDenied") : reply.get());

    fails(PERMANENT, () -> proxied.upload("large", file, running)).contains("s3:PutObject");

    assertThat(proxy.requests()).last().asString().startsWith("DELETE").contains("uploadId");
    assertThat(bucket.holdsAny("large", running)).isFalse();
  }

  @Test
  void aCancelledUploadDoesNotWaitForItsParts() throws IOException {
    Path file = largeFile();
    CompletableFuture<String> silence = new CompletableFuture<>();
    proxy.follow(
        (request, reply) -> {
          if (!request.contains("partNumber")) {
            return reply.get();
          }
          running.cancel("Stopped.");
          return silence.join();
        });

    fails(PERMANENT, () -> proxied.upload("large", file, running)).isEqualTo("Stopped.");

    assertThat(proxy.requests()).anyMatch(request -> request.startsWith("DELETE"));
    silence.complete("");
  }

  @Test
  void aSmallFileIsUploadedReadAndDeleted() throws IOException {
    String etag = bucket.upload("k", Files.writeString(folder.resolve("f"), "text"), running);

    assertThat(bucket.read("k").orElseThrow().content()).isEqualTo(bytes("text"));
    assertThat(bucket.read("k").orElseThrow().etag()).isEqualTo(etag);
    bucket.delete("k");
    bucket.delete("k");
    assertThat(bucket.read("k")).isEmpty();
    assertThat(bucket.find("k", running)).isEmpty();
  }

  @Test
  void aConditionalWritePassesOnlyOnTheVersionThatItNames() {
    assertThat(bucket.putIfMatch("m", bytes("zero"), "\"0\"")).isEmpty();
    String first = bucket.putIfAbsent("m", bytes("one")).orElseThrow();
    assertThat(bucket.putIfAbsent("m", bytes("two"))).isEmpty();
    assertThat(bucket.putIfMatch("m", bytes("three"), first)).isPresent();
    assertThat(bucket.putIfMatch("m", bytes("four"), first)).isEmpty();

    assertThat(bucket.read("m").orElseThrow().content()).isEqualTo(bytes("three"));
  }

  @Test
  @Tag("thorough") // Only SeaweedFS checks If-Match and writes in one step.
  void oneOfManyRacingWritersWins() {
    String etag = bucket.put("m", bytes("start"));

    List<CompletableFuture<Optional<String>>> writers =
        IntStream.range(0, 8)
            .mapToObj(
                n ->
                    CompletableFuture.supplyAsync(
                        () -> bucket.putIfMatch("m", bytes("writer " + n), etag),
                        work -> new Thread(work).start()))
            .toList();

    assertThat(writers.stream().flatMap(writer -> writer.join().stream()).toList())
        .containsExactly(bucket.read("m").orElseThrow().etag());
  }

  @Test
  void aConditionalWriteWhoseReplyIsLostIsNeverCalledRefused() {
    loseFirstReply(() -> {});
    String etag = proxied.putIfAbsent("m", bytes("mine")).orElseThrow();
    assertThat(bucket.read("m").orElseThrow().etag()).isEqualTo(etag);

    loseFirstReply(() -> bucket.put("m", bytes("built on mine")));
    fails(RETRYABLE, () -> proxied.putIfMatch("m", bytes("mine again"), etag))
        .contains("got no reply");
  }

  private void loseFirstReply(Runnable meanwhile) {
    AtomicInteger seen = new AtomicInteger();
    proxy.follow(
        (request, reply) -> {
          String whole = reply.get();
          if (seen.getAndIncrement() > 0) {
            return whole;
          }
          meanwhile.run();
          return "";
        });
  }

  private Path largeFile() throws IOException {
    byte[] content = new byte[(16 << 20) + 1000];
    new Random(1).nextBytes(content);
    return Files.write(folder.resolve("large"), content);
  }
}
