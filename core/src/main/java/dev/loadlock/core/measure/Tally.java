package dev.loadlock.core.measure;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.text.Words;
import java.util.List;

/**
 * The result of a measure. Each example is a key, as text.
 *
 * @param outOf what the count is a share of, where a measure says so and the count is above 0
 */
public record Tally(long count, List<List<String>> examples, long outOf) {
  public static final Tally ZERO = new Tally(0, List.of());

  public Tally(long count, List<List<String>> examples) {
    this(count, examples, 0);
  }

  /** {@code 2 repeated keys of (id, region): (7, north), (9, south)}. */
  public String describeRepeats(List<String> columns) {
    return withExamples(Words.count(count, "repeated key") + " of " + inParentheses(columns));
  }

  /** A summary of what was counted, followed by the examples. */
  public String withExamples(String summary) {
    return examples.isEmpty()
        ? summary
        : summary + (count > examples.size() ? ", among them " : ": ") + describeExamples();
  }

  public String describeExamples() {
    return examples.stream().map(Tally::inParentheses).collect(joining(", "));
  }

  public static String inParentheses(List<String> parts) {
    return parts.stream().map(Words::excerpt).collect(joining(", ", "(", ")"));
  }
}
