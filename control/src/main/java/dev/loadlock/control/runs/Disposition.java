package dev.loadlock.control.runs;

import java.time.Instant;
import java.util.Optional;

/**
 * What has become of an attempt since it ended.
 *
 * @param overtaken whether it failed, and a later attempt or a later success of its load followed
 * @param interrupted whether it failed only because its process ended, so its slot tries it again
 */
public record Disposition(
    Review review,
    Optional<Instant> heldUntil,
    boolean overtaken,
    boolean undone,
    boolean dismissed,
    boolean interrupted) {
  static final Disposition NONE = of(Optional.empty());

  /** Where the rows that it held stand, as far as the run log knows. */
  public enum Review {
    NOT_HELD,
    HELD,
    APPROVED,
    DISCARDED,
    /** A later commit or attempt has taken their place. */
    SUPERSEDED,
    EXPIRED
  }

  static Disposition of(Optional<Instant> heldUntil) {
    return new Disposition(
        heldUntil.isPresent() ? Review.HELD : Review.NOT_HELD,
        heldUntil,
        false,
        false,
        false,
        false);
  }
}
