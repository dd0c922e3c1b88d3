package dev.loadlock.sftp;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.ports.source.CountedDownload;
import dev.loadlock.ports.source.ObjectStore.Receiver;
import dev.loadlock.ports.source.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.impl.DefaultSftpClient;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;
import org.apache.sshd.sftp.common.SftpException;

/** Reads one file, and fails unless it is, to the last byte, the version that was listed. */
final class FileRead {
  /** Every server must answer a request of this size. */
  private static final int USUAL_REQUEST_BYTES = 32 << 10;

  private static final int LARGE_REQUEST_BYTES = 128 << 10;

  private final DefaultSftpClient sftp;
  private final RemoteFiles files;
  private final StoredObject file;

  /** Carries the server's failure past a receiver, which would take it for bad content. */
  private static final class ReadFailed extends RuntimeException {
    private final IOException failure;

    ReadFailed(IOException failure) {
      this.failure = failure;
    }
  }

  FileRead(SftpSettings settings, DefaultSftpClient sftp, StoredObject file) {
    this.sftp = sftp;
    this.files = new RemoteFiles(settings, sftp);
    this.file = file;
  }

  /** Throws the receiver's own failure as an {@link UncheckedIOException}. */
  <T> T into(Receiver<T> receiver) throws IOException {
    // A server that has this extension sends less than it is asked for, rather than fail.
    int request =
        sftp.getServerExtensions().containsKey("limits@openssh.com")
            ? LARGE_REQUEST_BYTES
            : USUAL_REQUEST_BYTES;
    try (SftpClient.CloseableHandle handle = sftp.open(file.key(), SftpClient.OpenMode.Read);
        InputStream pipelined =
            new SftpInputStreamAsync(sftp, request, 0, file.size(), file.key(), handle, false)) {
      T received = receive(new Counted(pipelined), receiver);
      // This comes before the file is closed, upon which some servers move it away.
      verifyUnchanged();
      return received;
    } catch (SftpException e) {
      throw RemoteFiles.isMissing(e)
          ? notFound()
          : files.refused(file.key(), e, RunFailure.Kind.RETRYABLE);
    }
  }

  private <T> T receive(Counted content, Receiver<T> receiver) throws IOException {
    try {
      T received = receiver.receive(content);
      content.transferTo(OutputStream.nullOutputStream());
      return received;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ReadFailed e) {
      throw e.failure;
    }
  }

  private void verifyUnchanged() throws IOException {
    if (!files.find(file.key()).orElseThrow(() -> files.removed(file.key())).equals(file)) {
      throw RunFailure.retryable(
          url() + " changed while it was being read. Run the load again once it is complete.");
    }
  }

  private RunFailure notFound() throws IOException {
    if (file.key().indexOf(0xFFFD) >= 0) {
      return new RunFailure(url() + " cannot be opened, since its name is not UTF-8. Rename it.");
    }
    try {
      return sftp.lstat(file.key()).isSymbolicLink()
          ? new RunFailure(url() + " is a link to nothing. Repair or remove it.")
          : files.removed(file.key());
    } catch (SftpException e) {
      return files.removed(file.key());
    }
  }

  private String url() {
    return files.settings().url(file.key());
  }

  private final class Counted extends CountedDownload {
    Counted(InputStream content) {
      super(content, file.size());
    }

    @Override
    protected RuntimeException broken(IOException cause) {
      return new ReadFailed(cause);
    }

    @Override
    protected RuntimeException wrongSize() throws IOException {
      verifyUnchanged();
      return RunFailure.retryable(
          url() + " did not arrive with the size that the server lists. Run the load again.");
    }
  }
}
