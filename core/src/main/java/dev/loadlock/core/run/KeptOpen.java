package dev.loadlock.core.run;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A place where one run leaves what it has opened, for a next run that starts at once. */
public final class KeptOpen<T> {
  private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

  private final Consumer<T> closer;
  private int keepers;
  private long offers;
  private @Nullable T waiting;

  /** {@code closer} must not throw, since no run is left to fail. */
  public KeptOpen(Consumer<T> closer) {
    this.closer = closer;
  }

  /** Accepts offers until the registration ends. What waits then is closed before that returns. */
  public synchronized Cancellation.Registration keep() {
    keepers++;
    return this::release;
  }

  public synchronized boolean isKept() {
    return keepers > 0;
  }

  /** Takes over {@code opened}, and closes it unless someone takes it soon. */
  public synchronized void offer(T opened) {
    evict();
    if (keepers == 0) {
      closer.accept(opened);
      return;
    }
    waiting = opened;
    long offer = ++offers;
    Thread timer = new Thread(() -> expire(offer), "spare");
    timer.setDaemon(true);
    timer.start();
  }

  public synchronized Optional<T> take() {
    Optional<T> taken = Optional.ofNullable(waiting);
    waiting = null;
    notifyAll();
    return taken;
  }

  /** Closes what waits, if anything does. */
  public synchronized void evict() {
    take().ifPresent(closer);
  }

  private synchronized void release() {
    keepers--;
    evict();
  }

  private synchronized void expire(long offer) {
    long end = System.nanoTime() + LONGEST_WAIT.toNanos();
    try {
      while (offers == offer && waiting != null && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (offers == offer) {
      evict();
    }
  }
}
