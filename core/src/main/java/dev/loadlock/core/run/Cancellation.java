package dev.loadlock.core.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A request to stop, from a signal or a time limit. Long loops poll it; blocking calls listen. */
public final class Cancellation {
  /** A statement that starts just as it is cancelled misses the request, so that is repeated. */
  public static final long REPEAT_MILLIS = 200;

  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final AtomicReference<@Nullable String> reason = new AtomicReference<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** Ends a listener's interest. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /** Waits for the end of some work, and returns whether it has come. */
  @FunctionalInterface
  public interface Ending {
    boolean await(long timeout, TimeUnit unit) throws InterruptedException;
  }

  /** The first reason given is kept. Asking again tells the listeners again. */
  public void cancel(String why) {
    reason.compareAndSet(null, why);
    cancelled.countDown();
    listeners.forEach(Runnable::run);
  }

  /**
   * Cancels again and again, until the work has ended, the limit has passed or an interrupt comes.
   */
  public void cancelUntil(Ending ending, Duration limit, String why) {
    try {
      Duration waited = Duration.ZERO;
      do {
        cancel(why);
        waited = waited.plusMillis(REPEAT_MILLIS);
      } while (!ending.await(REPEAT_MILLIS, TimeUnit.MILLISECONDS) && waited.compareTo(limit) < 0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public Optional<String> reason() {
    return Optional.ofNullable(reason.get());
  }

  /** Fails the run if it has been asked to stop. */
  public void check() {
    String why = reason.get();
    if (why != null) {
      throw new RunFailure(why);
    }
  }

  /** Waits, and fails the run as soon as it is asked to stop. */
  public void sleep(Duration duration) {
    try {
      if (cancelled.await(duration.toMillis(), TimeUnit.MILLISECONDS)) {
        check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailure("The run was interrupted.", e);
    }
  }

  /** The listener runs on the cancelling thread, or at once if it is already too late. */
  public Registration onCancel(Runnable listener) {
    listeners.add(listener);
    if (reason.get() != null) {
      listener.run();
    }
    return () -> listeners.remove(listener);
  }
}
