package dev.loadlock.s3;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFileSupplier;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Wraps the SDK's client for one bucket, and turns its exceptions into run failures. */
final class Client {
  private static final int ATTEMPTS = 5;

  // A server reads its project again and again, and nothing closes a bucket, so all share these.
  private static final SdkHttpClient HTTP =
      Apache5HttpClient.builder()
          .connectionTimeout(Duration.ofSeconds(10))
          .socketTimeout(Duration.ofSeconds(60))
          .maxConnections(256)
          .build();
  private static final AwsCredentialsProvider DEFAULT_CHAIN =
      DefaultCredentialsProvider.builder()
          .profileFile(ProfileFileSupplier.defaultSupplier())
          .build();
  private static final ExecutorService CALLERS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "s3");
            thread.setDaemon(true);
            return thread;
          });

  private final S3Client s3;
  private final S3Failures failures;

  Client(BucketSettings settings) {
    Optional<URI> endpoint = settings.endpoint().or(Client::endpointOfEnvironment);
    Region region = settings.region().map(Region::of).orElseGet(Client::regionOfEnvironment);
    failures = new S3Failures(settings, endpoint, region.id());
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClient(HTTP)
            .region(region)
            .credentialsProvider(() -> credentials(settings))
            // Many compatible stores lack the newer checksums. Uploads carry Content-MD5 instead.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(options -> options.chunkedEncodingEnabled(false))
            .overrideConfiguration(
                options ->
                    options
                        .addExecutionInterceptor(new Throttling())
                        .retryStrategy(
                            AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .circuitBreakerEnabled(false)
                                .throttlingBackoffStrategy(
                                    attempt ->
                                        attempt == 1 ? Duration.ZERO : Throttling.pause(attempt))
                                .build()));
    endpoint.ifPresent(address -> builder.endpointOverride(address).forcePathStyle(true));
    try {
      s3 = builder.build();
    } catch (SdkException | IllegalArgumentException | IllegalStateException e) {
      // The parser's message may quote a line of the credentials file.
      throw new RunFailure(
          settings.url("")
              + " cannot be used, since the AWS settings of this machine are not valid. Check"
              + " ~/.aws/config, ~/.aws/credentials and the AWS_ variables.");
    }
  }

  /** Waits for the answer, even if the run is cancelled. */
  <T> T call(S3Action action, String key, Function<S3Client, T> request) {
    try {
      return request.apply(s3);
    } catch (SdkException e) {
      throw failures.explain(action, key, e);
    }
  }

  /** Stops waiting on cancellation. It uses another thread, as sockets ignore interrupts. */
  <T> T call(
      S3Action action, String key, Cancellation cancellation, Function<S3Client, T> request) {
    cancellation.check();
    return await(start(action, key, request), cancellation);
  }

  /** Sends a request on another thread. */
  <T> Future<T> start(S3Action action, String key, Function<S3Client, T> request) {
    return CALLERS.submit(() -> call(action, key, request));
  }

  static <T> T await(Future<T> answer, Cancellation cancellation) {
    try (Cancellation.Registration listening = cancellation.onCancel(() -> answer.cancel(true))) {
      return answer.get();
    } catch (CancellationException e) {
      cancellation.check();
      throw e;
    } catch (InterruptedException e) {
      answer.cancel(true);
      Thread.currentThread().interrupt();
      throw new RunFailure("The run was interrupted.", e);
    } catch (ExecutionException e) {
      throw RunFailure.of(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static AwsCredentials credentials(BucketSettings settings) {
    if (settings.keys().isPresent()) {
      BucketSettings.Keys keys = settings.keys().get();
      return keys.sessionToken().isPresent()
          ? AwsSessionCredentials.create(keys.id(), keys.secret(), keys.sessionToken().get())
          : AwsBasicCredentials.create(keys.id(), keys.secret());
    }
    try {
      return DEFAULT_CHAIN.resolveCredentials();
    } catch (SdkException e) {
      // The chain's message may quote a credential process's output, so it is dropped. The failure
      // is retryable because a role's service may be down only briefly.
      throw RunFailure.retryable(
          "No AWS credentials were found for "
              + settings.url("")
              + ". Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, sign in to the profile that"
              + " AWS_PROFILE names, or give this machine a role.");
    }
  }

  // The SDK reads these too, but would then put the bucket into the host's name.
  static Optional<URI> endpointOfEnvironment() {
    for (String name : List.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")) {
      String value = System.getenv().getOrDefault(name, "");
      if (!value.isEmpty()) {
        String form =
            " must be an address such as https://storage.example.com:9000, without a user or a path.";
        return Optional.of(
            BucketSettings.endpoint(value).orElseThrow(() -> new RunFailure(name + form)));
      }
    }
    return Optional.empty();
  }

  // The machine's own region says nothing of the bucket's, and asking for it is slow outside AWS.
  private static Region regionOfEnvironment() {
    return new AwsRegionProviderChain(
            new SystemSettingsRegionProvider(),
            new AwsProfileRegionProvider(),
            () -> Region.US_EAST_1)
        .getRegion();
  }
}
