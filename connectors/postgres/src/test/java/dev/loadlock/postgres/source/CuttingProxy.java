package dev.loadlock.postgres.source;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Relays connections to a loopback port, and closes each after so many bytes from the server. */
final class CuttingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());

  private interface Work {
    void run() throws IOException;
  }

  CuttingProxy(int port, long bytes) throws IOException {
    start(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
            start(() -> relay(client, server, Long.MAX_VALUE));
            start(() -> relay(server, client, bytes));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  private static void relay(Socket from, Socket to, long bytes) throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[8192];
      for (long left = bytes; left > 0; ) {
        int count = from.getInputStream().read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          return;
        }
        to.getOutputStream().write(buffer, 0, count);
        left -= count;
      }
    }
  }

  private static void start(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One of the ends has closed, which ends the work.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
