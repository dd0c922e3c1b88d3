package dev.loadlock.core.commit;

import dev.loadlock.core.run.RunFailure;

/** The commit was sent and no success came back. Only the commit record can say what happened. */
public final class CommitUnknown extends RuntimeException {
  private final RunFailure failure;

  public CommitUnknown(RunFailure failure) {
    super(failure.getMessage(), failure);
    this.failure = failure;
  }

  public RunFailure failure() {
    return failure;
  }
}
