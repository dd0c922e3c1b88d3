package dev.loadlock.bench;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/** Clients that ask for page after page without a pause, and now and then change a guard. */
final class Crowd {
  private static final int EDIT_ONE_IN = 10;

  final Queue<Double> milliseconds = new ConcurrentLinkedQueue<>();
  final Queue<String> errors = new ConcurrentLinkedQueue<>();

  private final ServerProcess.Client user;
  private final List<String> paths;
  private final List<Thread> clients;
  private volatile boolean stopping;

  Crowd(int size, ServerProcess.Client user, List<String> paths) {
    this.user = user;
    this.paths = paths;
    clients = IntStream.range(0, size).mapToObj(client -> new Thread(() -> ask(client))).toList();
    clients.forEach(Thread::start);
  }

  private void ask(int client) {
    for (int turn = client; !stopping; turn++) {
      long start = System.nanoTime();
      try {
        if (turn % EDIT_ONE_IN == 0) {
          user.send(
              "PUT",
              "/api/v1/loads/lake_" + client + "/guards",
              "{\"guards\": {\"delete_ratio\": \"" + (turn % 97 + 1) + "%\"}}",
              200);
        } else {
          user.get(paths.get((turn + turn / paths.size()) % paths.size()));
        }
      } catch (IOException | InterruptedException e) {
        errors.add(e.toString());
      }
      milliseconds.add((System.nanoTime() - start) / 1e6);
    }
  }

  void stop() throws InterruptedException {
    stopping = true;
    for (Thread client : clients) {
      client.join();
    }
  }
}
