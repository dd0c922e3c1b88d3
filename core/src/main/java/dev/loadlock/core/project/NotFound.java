package dev.loadlock.core.project;

import java.util.List;

/** A refusal because a name or a number means nothing. */
public final class NotFound extends Refusal {
  public NotFound(List<String> reasons) {
    super(reasons);
  }

  public NotFound(String reason) {
    super(reason);
  }
}
