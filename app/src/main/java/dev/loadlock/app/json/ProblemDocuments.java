package dev.loadlock.app.json;

import dev.loadlock.core.problem.Problem;
import dev.loadlock.core.problem.Terms;
import java.util.List;
import java.util.Map;

/** Problems, as {@link Documents} gives the rest. */
public final class ProblemDocuments {
  private ProblemDocuments() {}

  /** The field {@code problems} of an answer that is not ok. */
  public static Map<String, Object> problems(List<Problem> problems) {
    return Map.of(
        "problems", problems.stream().map(problem -> problem(problem, Terms.JSON)).toList());
  }

  static Map<String, Object> problem(Problem problem, Terms terms) {
    return Documents.object(
        "code",
        problem.code(),
        "message",
        problem.summary(terms),
        "facts",
        problem.facts(),
        "remedies",
        problem.remedies().stream()
            .map(
                remedy ->
                    Documents.object(
                        "purpose",
                        remedy.purpose(),
                        "action",
                        remedy.command().action(),
                        "subject",
                        remedy.command().subject(),
                        "options",
                        remedy.command().options(),
                        "command",
                        remedy.command().in(terms)))
            .toList());
  }
}
