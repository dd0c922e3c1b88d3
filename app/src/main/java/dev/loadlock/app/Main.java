package dev.loadlock.app;

import dev.loadlock.app.cli.Cli;
import dev.loadlock.app.cli.ExitStatus;
import dev.loadlock.app.terminal.Terminal;
import dev.loadlock.bundle.Bundle;
import dev.loadlock.control.context.Caller;
import dev.loadlock.core.run.Cancellation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts a command, and turns Ctrl-C and SIGTERM into an orderly stop. */
public final class Main {
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

  private Main() {}

  public static void main(String[] arguments) {
    // Without this, picocli opens every jar to look for Groovy.
    System.setProperty("picocli.disable.closures", "true");
    // Drivers log through java.util.logging, to the terminal, and may quote their URL. An empty
    // configuration has no handler, and costs nothing until one of them logs.
    System.getProperties().putIfAbsent("java.util.logging.config.file", "/dev/null");
    Cancellation cancellation = new Cancellation();
    // This must follow the properties above, since a library may read them as it loads.
    HeadStart headStart = new HeadStart(arguments, () -> caller(System.getenv(), cancellation));

    AtomicInteger status = new AtomicInteger(ExitStatus.FAILED.code());
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(cancellation, finished, status)));
    Terminal terminal = Terminal.ofProcess(System.getenv(), System.getProperties());
    // Results go through the terminal. What a library prints must not mix with them.
    System.setOut(System.err);
    try (headStart) {
      status.set(Cli.run(arguments, Path.of("").toAbsolutePath(), headStart::caller, terminal));
    } finally {
      finished.countDown();
    }
    System.exit(status.get());
  }

  /** Returns the local user as a caller, with every connector that ships. */
  public static Caller caller(Map<String, String> environment, Cancellation cancellation) {
    return Bundle.caller(environment, cancellation);
  }

  /** Lets the runs roll back and record that they did, then exits with the command's own status. */
  private static void stop(
      Cancellation cancellation, CountDownLatch finished, AtomicInteger status) {
    if (finished.getCount() == 0) {
      return;
    }
    cancellation.cancelUntil(finished::await, TIME_TO_STOP, "Stopped by Ctrl-C or SIGTERM.");
    Runtime.getRuntime().halt(status.get());
  }
}
