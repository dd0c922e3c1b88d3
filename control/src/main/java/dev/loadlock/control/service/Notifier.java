package dev.loadlock.control.service;

import dev.loadlock.control.notify.Mail;
import dev.loadlock.control.notify.Report;
import dev.loadlock.control.notify.ReportLog;
import dev.loadlock.control.notify.Webhook;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.workflows.TakenSlot;
import dev.loadlock.core.pipeline.Step;
import dev.loadlock.core.project.Notify;
import dev.loadlock.core.project.Project;
import dev.loadlock.core.project.Workflow;
import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Reports failed runs where {@code [notify]} says. Nothing that happens here changes an outcome.
 */
final class Notifier {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  // Ends a delivery that nobody waits for any more.
  private static final Duration SOCKET_TIMEOUT = PATIENCE.plusSeconds(2);
  // Many failed runs must not each wait for a server that does not answer.
  private static final Duration REST_AFTER_SILENCE = Duration.ofMinutes(1);
  private static final Duration TIME_TO_START_A_RETRY = Duration.ofMinutes(1);

  private final Workspace workspace;
  private final Map<String, Instant> silentUntil = new ConcurrentHashMap<>();

  private interface Delivery {
    void make() throws InterruptedException;
  }

  Notifier(Workspace workspace) {
    this.workspace = workspace;
  }

  /**
   * Reports a run that has had its last retry, if it failed. The result has a step that says so.
   */
  RunResult report(RunResult result) {
    return result.with(report(result.run()));
  }

  Run report(Run run) {
    if (!isWanted() || (run.status() != RunStatus.FAILED && run.status() != RunStatus.UNKNOWN)) {
      return run;
    }
    RunLog log = new RunLog(workspace.database());
    Optional<String> schedule = Optional.empty();
    try {
      if (!new ReportLog(workspace.database()).take(run)) {
        return run;
      }
      schedule =
          workspace
              .workflows()
              .of(run)
              .map(workflow -> consequence(workflow, log.find(run.id()).orElse(run)));
    } catch (RunFailure e) {
      // A run log that is down is no reason to keep a failure quiet.
    }
    Run noted = run;
    for (Step step : deliver(Report.of(run, project().folder(), schedule))) {
      noted = noted.withStep(step);
      try {
        log.addStep(run, step);
      } catch (RunFailure e) {
        // The caller still gets the step.
      }
    }
    return noted;
  }

  /** Sees to it that this attempt is reported even if its process ends before the retry. */
  void awaitRetry(Run run, Duration pause) {
    if (isWanted()) {
      new ReportLog(workspace.database())
          .postpone(run, workspace.caller().now().plus(pause).plus(TIME_TO_START_A_RETRY));
    }
  }

  void reportOverdue() {
    if (isWanted()) {
      new ReportLog(workspace.database())
          .takeOverdue(workspace.caller().now())
          .forEach(this::report);
    }
  }

  /** Returns why the report did not arrive, if it did not. */
  Optional<String> reportUnstarted(TakenSlot slot, String problem) {
    return deliver(
            Report.ofUnstarted(slot.workflow(), slot.slot().date(), project().folder(), problem))
        .stream()
        .filter(step -> step.name().equals(Run.NOT_NOTIFIED))
        .map(Step::message)
        .reduce((first, second) -> first + " " + second);
  }

  private static String consequence(Workflow workflow, Run run) {
    if (SlotRunner.wasInterrupted(run)) {
      return "The workflow " + workflow.name() + " tries it again by itself, at its next tick.";
    }
    if (run.status() == RunStatus.UNKNOWN) {
      return "It belongs to the workflow " + workflow.name() + ".";
    }
    return workflow.ignoreError()
        ? "The workflow " + workflow.name() + " goes on, since it ignores errors."
        : "It holds the workflow "
            + workflow.name()
            + " until it is restarted, approved or dismissed.";
  }

  private List<Step> deliver(Report report) {
    Notify notify = project().notification();
    List<Step> steps = new ArrayList<>();
    notify
        .webhook()
        .ifPresent(
            url -> steps.add(deliver("webhook", () -> Webhook.post(url, report, SOCKET_TIMEOUT))));
    notify
        .email()
        .ifPresent(
            email -> steps.add(deliver("mail", () -> Mail.send(email, report, SOCKET_TIMEOUT))));
    notify
        .unsetVariables()
        .forEach(
            unset ->
                steps.add(
                    new Step(Run.NOT_NOTIFIED, "The failure was not reported: " + unset + ".")));
    return steps;
  }

  private Step deliver(String channel, Delivery delivery) {
    if (workspace.caller().now().isBefore(silentUntil.getOrDefault(channel, Instant.MIN))) {
      return undelivered(channel, "Its server did not answer a moment ago.");
    }
    FutureTask<Step> task =
        new FutureTask<>(
            () -> {
              delivery.make();
              return new Step("Notified", "By " + channel + ".");
            });
    Thread thread = new Thread(task, "notify");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      return undelivered(
          channel, RunFailure.of(Objects.requireNonNullElse(e.getCause(), e)).getMessage());
    } catch (TimeoutException e) {
      silentUntil.put(channel, workspace.caller().now().plus(REST_AFTER_SILENCE));
      return undelivered(
          channel, "Its server did not answer within " + Durations.format(PATIENCE) + ".");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return undelivered(channel, "The command was interrupted.");
    } finally {
      task.cancel(true);
    }
  }

  private Step undelivered(String channel, String why) {
    return new Step(
        Run.NOT_NOTIFIED, project().secrets().hide("The report by " + channel + " failed. " + why));
  }

  private boolean isWanted() {
    return workspace.projectIfAny().isPresent() && !project().notification().equals(Notify.NOBODY);
  }

  private Project project() {
    return workspace.project().project();
  }
}
