package dev.loadlock.core.run;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ends a run. The message names the cause and the fix; the pipeline adds the table's state. */
public final class RunFailure extends RuntimeException {
  /** What a caller can do about a failure. */
  public enum Kind {
    /** Someone must change the data or the settings. */
    PERMANENT,
    /** The same run may pass later: a lock, a connection, a file still being written. */
    RETRYABLE,
    /** The request itself is wrong. */
    REFUSED
  }

  private final Kind kind;

  public RunFailure(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public RunFailure(String message) {
    this(Kind.PERMANENT, message, null);
  }

  public RunFailure(String message, Throwable cause) {
    this(Kind.PERMANENT, message, cause);
  }

  /** Any throwable as a failure. Another's own text is left out, since it may quote a cell. */
  public static RunFailure of(Throwable thrown) {
    if (thrown instanceof RunFailure failure) {
      return failure;
    }
    return new RunFailure(
        thrown instanceof OutOfMemoryError
            ? "Loadlock ran out of memory. Give it more, as in LOADLOCK_JAVA_OPTS=-Xmx4g."
            : "Loadlock met a fault of its own ("
                + thrown.getClass().getSimpleName()
                + "). Run again with --verbose, and please report it.",
        thrown);
  }

  public static RunFailure retryable(String message) {
    return new RunFailure(Kind.RETRYABLE, message, null);
  }

  public static RunFailure refused(String message) {
    return new RunFailure(Kind.REFUSED, message, null);
  }

  /** The same kind of failure in other words. It drops the cause, which may show a secret. */
  public RunFailure reworded(UnaryOperator<String> words) {
    return new RunFailure(kind, words.apply(getMessage()), null);
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
