package dev.loadlock.s3;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.source.CountedDownload;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;

/** Streams an object's bytes, and makes the SDK retry if they are cut off or damaged. */
final class Download extends CountedDownload {
  /** Marks the failure of a download that had begun. */
  static final class CutOff extends Exception {
    CutOff(@Nullable Throwable cause) {
      super(cause);
    }
  }

  private final @Nullable String expected;
  private final Crc64Nvme checksum = new Crc64Nvme();

  /** {@code crc64} is the store's checksum, if it has sent one. */
  Download(InputStream body, long size, @Nullable String crc64) {
    super(body, size);
    this.expected = crc64;
  }

  @Override
  protected RuntimeException broken(IOException cause) {
    return cutOff(cause);
  }

  @Override
  protected RuntimeException wrongSize() {
    return cutOff(null);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    if (Thread.currentThread().isInterrupted()) {
      throw new RunFailure("The run was interrupted.");
    }
    int count;
    try {
      count = super.read(buffer, offset, length);
    } catch (SdkException e) {
      throw e.getCause() instanceof CutOff ? e : cutOff(e);
    }
    if (expected != null && count > 0) {
      checksum.update(buffer, offset, count);
      if (isComplete() && !checksum.inBase64().equals(expected)) {
        throw cutOff(null);
      }
    }
    return count;
  }

  private static RetryableException cutOff(@Nullable Throwable cause) {
    return RetryableException.create("The download was cut off", new CutOff(cause));
  }
}
