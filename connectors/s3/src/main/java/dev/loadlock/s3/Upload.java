package dev.loadlock.s3;

import static java.nio.file.StandardOpenOption.READ;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.Md5Utils;

/** Sends one file: whole if it is small, else in parts. The store checks each one's MD5. */
record Upload(Client client, String bucket, String key, Cancellation cancellation) {
  private static final int PART_BYTES = 8 << 20;
  // A store limits the speed of each connection. These parts are all in memory.
  private static final int PARTS_AT_ONCE = 4;
  private static final int MOST_PARTS = 10_000;

  static PutObjectRequest.Builder request(String bucket, String key, byte[] content) {
    return PutObjectRequest.builder()
        .bucket(bucket)
        .key(key)
        .contentMD5(Md5Utils.md5AsBase64(content));
  }

  /** Unlike {@code RequestBody.fromBytes}, makes no copy. */
  static RequestBody body(byte[] content) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content), content.length, "application/octet-stream");
  }

  /** Returns the object's ETag. */
  String send(Path file) {
    try (DataInputStream content = new DataInputStream(Files.newInputStream(file, READ))) {
      long size = Files.size(file);
      if (size > PART_BYTES) {
        return inParts(content, size);
      }
      byte[] whole = content.readAllBytes();
      PutObjectRequest put = request(bucket, key, whole).build();
      return client
          .call(S3Action.WRITE, key, cancellation, s3 -> s3.putObject(put, body(whole)))
          .eTag();
    } catch (IOException e) {
      throw new RunFailure(
          file + " could not be read for upload (" + Words.reason(e) + "). Run the load again.", e);
    }
  }

  private String inParts(DataInputStream content, long size) throws IOException {
    String id =
        write(s3 -> s3.createMultipartUpload(start -> start.bucket(bucket).key(key))).uploadId();
    try {
      List<CompletedPart> parts = sendParts(id, content, size);
      Consumer<CompleteMultipartUploadRequest.Builder> end =
          last ->
              last.bucket(bucket).key(key).uploadId(id).multipartUpload(all -> all.parts(parts));
      return write(s3 -> s3.completeMultipartUpload(end)).eTag();
    } catch (IOException | RuntimeException e) {
      try {
        // Parts that are left behind are billed, and no listing shows them.
        write(s3 -> s3.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id)));
      } catch (RunFailure also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  private List<CompletedPart> sendParts(String id, DataInputStream content, long size)
      throws IOException {
    long partBytes = Math.max(PART_BYTES, size / MOST_PARTS + 1);
    List<Future<CompletedPart>> parts = new ArrayList<>();
    try {
      for (long left = size; left > 0; left -= partBytes) {
        cancellation.check();
        if (parts.size() >= PARTS_AT_ONCE) {
          Client.await(parts.get(parts.size() - PARTS_AT_ONCE), cancellation);
        }
        byte[] part = new byte[Math.toIntExact(Math.min(left, partBytes))];
        content.readFully(part);
        int number = parts.size() + 1;
        parts.add(client.start(S3Action.WRITE, key, s3 -> sendPart(s3, id, number, part)));
      }
      return parts.stream().map(part -> Client.await(part, cancellation)).toList();
    } catch (IOException | RuntimeException e) {
      // A part that arrives after the upload is aborted may be kept, and billed.
      parts.forEach(this::awaitEnd);
      throw e;
    }
  }

  private void awaitEnd(Future<CompletedPart> part) {
    try {
      Client.await(part, cancellation);
    } catch (RunFailure e) {
      // The first failure is the one to report.
    }
  }

  private CompletedPart sendPart(S3Client s3, String id, int number, byte[] content) {
    UploadPartRequest.Builder part =
        UploadPartRequest.builder().bucket(bucket).key(key).uploadId(id).partNumber(number);
    UploadPartRequest request = part.contentMD5(Md5Utils.md5AsBase64(content)).build();
    String etag = s3.uploadPart(request, body(content)).eTag();
    return CompletedPart.builder().partNumber(number).eTag(etag).build();
  }

  private <T> T write(Function<S3Client, T> request) {
    return client.call(S3Action.WRITE, key, request);
  }
}
