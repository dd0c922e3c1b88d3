package dev.loadlock.testkit;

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
import java.util.function.Predicate;

/** Stands before a server, and cuts a client off at a chosen request. It cannot read TLS. */
public final class PostgresProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final int serverPort;
  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile Cut cut = new Cut(sent -> false, new CompletableFuture<>());

  private record Cut(Predicate<String> isAt, CompletableFuture<Boolean> arrives) {}

  public PostgresProxy(PostgresServer server) throws IOException {
    serverPort = server.port();
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /**
   * Takes the place of any earlier cut.
   *
   * @param request sees whatever a client sends, with a character for each byte
   * @param arrives whether the server gets that request; it waits until this is decided
   */
  public void cutAt(Predicate<String> request, CompletableFuture<Boolean> arrives) {
    cut = new Cut(request, arrives);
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
        Socket server = new Socket(LOOPBACK, serverPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      Future<?> replies =
          threads.submit(
              () -> {
                try (client) {
                  return server.getInputStream().transferTo(client.getOutputStream());
                }
              });
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = client.getInputStream().read(buffer)) > 0; ) {
        Cut now = cut;
        if (now.isAt().test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
          client.close();
          if (now.arrives().join()) {
            server.getOutputStream().write(buffer, 0, length);
            server.shutdownOutput();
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
    cut.arrives().complete(false);
    listener.close();
    threads.shutdown();
  }
}
