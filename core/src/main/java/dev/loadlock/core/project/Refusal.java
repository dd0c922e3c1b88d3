package dev.loadlock.core.project;

import dev.loadlock.core.settings.Problem;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Stops a command before anything runs: bad usage, bad configuration or a refused request. */
public class Refusal extends RuntimeException {
  private final List<String> reasons;

  public Refusal(List<String> reasons) {
    super(String.join("\n", reasons));
    this.reasons = List.copyOf(reasons);
  }

  public Refusal(String reason) {
    this(List.of(reason));
  }

  /** Each problem once, in the order of the files and their lines. */
  public static Refusal of(Collection<Problem> problems) {
    return new Refusal(
        problems.stream()
            .distinct()
            .sorted(Comparator.comparing(Problem::file).thenComparingInt(Problem::line))
            .map(Problem::toString)
            .toList());
  }

  @Override
  public String getMessage() {
    return String.join("\n", reasons);
  }

  public List<String> reasons() {
    return reasons;
  }
}
