package dev.loadlock.postgres.target;

import dev.loadlock.testkit.PostgresServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Stands before the shared server. It cuts a client off at the first COMMIT of a publish, and holds
 * that back.
 */
final class CuttingProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CompletableFuture<Boolean> delivers = new CompletableFuture<>();

  CuttingProxy() throws IOException {
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  void deliverCommit() {
    delivers.complete(true);
  }

  void dropCommit() {
    delivers.complete(false);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException e) {
      // The listener was closed.
    }
  }

  private void serve(Socket client) {
    try (client;
        Socket server = new Socket(LOOPBACK, PostgresServer.shared().port())) {
      Future<?> replies =
          threads.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
      byte[] buffer = new byte[1 << 16];
      boolean publishing = false;
      for (int length; (length = client.getInputStream().read(buffer)) > 0; ) {
        String sent = new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
        publishing |= sent.contains("insert into \"_loadlock\".\"commits\"");
        if (publishing && sent.contains("\0commit\0")) {
          client.close();
          if (delivers.join()) {
            server.getOutputStream().write(buffer, 0, length);
            // Ends with the server's reply, which has nowhere to go.
            replies.get();
          }
          return;
        }
        server.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException | ExecutionException | InterruptedException e) {
      // One side has gone, and closing tells the other.
    }
  }

  @Override
  public void close() throws IOException {
    dropCommit();
    listener.close();
    threads.shutdown();
  }
}
