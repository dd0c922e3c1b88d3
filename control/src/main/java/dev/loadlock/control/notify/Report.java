package dev.loadlock.control.notify;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunState;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.core.pipeline.RunParameters;
import dev.loadlock.core.text.Words;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What people are told. Both parts are plain text, which a channel must keep from becoming markup.
 *
 * @param run the run that it is about, unless none could start
 */
public record Report(String subject, String text, Optional<Run> run) {
  private static final int LONGEST_MESSAGE = 3_000;
  private static final int LONGEST_SUBJECT = 200;

  public Report {
    subject = cut(Words.printable(subject), LONGEST_SUBJECT);
    text = text.lines().map(Words::printable).collect(joining("\n"));
  }

  /**
   * A run's message, and the commands to go on.
   *
   * @param schedule what the failure means for the workflow that started the run
   */
  public static Report of(Run run, Path project, Optional<String> schedule) {
    boolean failed = run.status() == RunStatus.FAILED;
    String outcome =
        !failed
            ? "has an unknown outcome"
            : run.blockedBy().isEmpty()
                ? "failed"
                : RunState.of(run) == RunState.DIFFERS ? "found a difference" : "was blocked";
    String message = cut(run.error().orElse(""), LONGEST_MESSAGE);
    List<String> lines = new ArrayList<>(List.of(message, ""));
    schedule.ifPresent(lines::add);
    lines.add(
        "Started by %s in %s, for %s."
            .formatted(run.start().actor(), project, run.start().table()));
    lines.add("  To see its steps:    loadlock runs show " + run.id());
    if (failed) {
      if (run.request().isRepeatable() && !message.contains("loadlock runs restart " + run.id())) {
        lines.add("  To try it again:     loadlock runs restart " + run.id());
      }
      lines.add("  To go on without it: loadlock runs dismiss " + run.id() + " --reason TEXT");
    }
    return new Report(
        "Loadlock: %s %d of %s for %s %s"
            .formatted(
                run.request().parameters().task() == RunParameters.Task.VERIFY
                    ? "verification"
                    : run.request().parameters().isTest() ? "test run" : "run",
                run.id(),
                run.request().name(),
                run.request().parameters().date(),
                outcome),
        String.join("\n", lines),
        Optional.of(run));
  }

  /** Why loads of a slot have no run at all. */
  public static Report ofUnstarted(String workflow, LocalDate date, Path project, String problem) {
    return new Report(
        "Loadlock: the workflow %s could not start loads for %s".formatted(workflow, date),
        cut(problem, LONGEST_MESSAGE)
            + "\n\nThe project is in "
            + project
            + ".\n  To see where it stands: loadlock workflows list",
        Optional.empty());
  }

  private static String cut(String text, int longest) {
    return text.codePointCount(0, text.length()) > longest
        ? text.substring(0, text.offsetByCodePoints(0, longest)) + "…"
        : text;
  }
}
