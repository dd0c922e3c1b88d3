package dev.loadlock.spark.source.files.executor;

import static java.util.Objects.requireNonNull;

/**
 * The cluster cannot read a source's files, so Loadlock must. The message is a clause that says
 * why.
 */
public final class OutOfReach extends RuntimeException {
  public OutOfReach(String why) {
    super(why);
  }

  public String why() {
    return requireNonNull(getMessage());
  }
}
