package dev.loadlock.app.web.api;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.loadlock.app.web.Exchange;
import dev.loadlock.control.overview.ReadService;
import dev.loadlock.control.runs.LastVerification;
import dev.loadlock.control.runs.LoadTotals;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.users.Subject;
import dev.loadlock.control.workflows.WorkflowStatus;
import dev.loadlock.control.workspace.Workspace;
import dev.loadlock.core.text.Words;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Gives Prometheus figures on the loads that the token's user may view. They come from the run log,
 * so they cover runs from every process and survive a restart.
 */
final class PrometheusMetrics {
  private static final double MILLIS_IN_A_SECOND = 1000;

  private final Map<Gauge, GaugeSnapshot.Builder> gauges = new LinkedHashMap<>();
  private final CounterSnapshot.Builder attempts =
      CounterSnapshot.builder()
          .name("loadlock_attempts")
          .help(
              "Attempts that have ended, test runs aside. Blocked means by a check, a guard or drift.");

  private enum Gauge {
    LAST_SUCCESS_TIMESTAMP_SECONDS("When the load last succeeded; 0 if it never has."),
    LAST_RUN_FAILED("1 if the load's last run failed and nobody has dismissed it."),
    LAST_RUN_DURATION_SECONDS("How long the load's last run took."),
    LAST_RUN_PUBLISHED_ROWS("How many rows the load's last run published."),
    LAST_VERIFY_TIMESTAMP_SECONDS("When the load's table was last compared with its source."),
    LAST_VERIFY_DIFFERING_ROWS("The rows in which that comparison left them different, by kind."),
    OPEN_RUNS("Runs that are running, or whose outcome is unknown."),
    WORKFLOW_HELD("1 if a run holds the workflow's schedule."),
    WORKFLOW_NEXT_SLOT_TIMESTAMP_SECONDS("The slot that the workflow runs next."),
    PROJECT_BROKEN("1 if the project file has a problem, so an earlier version is in force.");

    private final String help;

    Gauge(String help) {
      this.help = help;
    }
  }

  private record Key(String load, Subject subject) {}

  private PrometheusMetrics() {}

  static void send(Exchange exchange) {
    PrometheusMetrics metrics = new PrometheusMetrics();
    metrics.addLoads(exchange.workspace());
    metrics.addOpenRuns(exchange.workspace().runs().open());
    exchange.workspace().workflows().list().forEach(metrics::addWorkflow);
    metrics.set(Gauge.PROJECT_BROKEN, Labels.EMPTY, exchange.projectProblems().isEmpty() ? 0 : 1);
    exchange.http().contentType(PrometheusTextFormatWriter.CONTENT_TYPE).result(metrics.text());
  }

  private void addLoads(Workspace workspace) {
    Map<Key, LoadTotals> totals =
        workspace.runs().totals().stream()
            .collect(
                Collectors.toMap(
                    load -> new Key(load.load().toLowerCase(Locale.ROOT), load.subject()),
                    load -> load,
                    (first, other) -> first));
    for (ReadService.Overview load : workspace.reads().loads().loads()) {
      String name = load.load().name();
      Labels labels = Labels.of("load", name);
      LoadTotals total =
          totals.getOrDefault(
              new Key(name.toLowerCase(Locale.ROOT), load.subject()),
              new LoadTotals(name, load.subject(), 0, 0, 0, Optional.empty()));
      count(labels.add("outcome", "succeeded"), total.succeeded());
      count(labels.add("outcome", "blocked"), total.blocked());
      count(labels.add("outcome", "failed"), total.failed());
      set(
          Gauge.LAST_SUCCESS_TIMESTAMP_SECONDS,
          labels,
          seconds(total.lastSuccess().orElse(Instant.EPOCH)));
      load.lastRun().ifPresent(run -> addLastRun(labels, run, load.unresolved()));
      load.verification().ifPresent(found -> addVerification(labels, found));
    }
  }

  private void addVerification(Labels labels, LastVerification found) {
    set(Gauge.LAST_VERIFY_TIMESTAMP_SECONDS, labels, seconds(found.at()));
    Map.of("missing", found.missing(), "extra", found.extra(), "changed", found.changed())
        .forEach(
            (kind, rows) ->
                set(
                    Gauge.LAST_VERIFY_DIFFERING_ROWS,
                    labels.add("kind", kind),
                    found.repaired() ? 0 : rows.doubleValue()));
  }

  private void addLastRun(Labels labels, Run run, Optional<Run> unresolved) {
    set(
        Gauge.LAST_RUN_FAILED,
        labels,
        unresolved.filter(open -> open.status() == RunStatus.FAILED).isPresent() ? 1 : 0);
    run.finishedAt()
        .ifPresent(
            end -> {
              set(
                  Gauge.LAST_RUN_DURATION_SECONDS,
                  labels,
                  Duration.between(run.start().at(), end).toMillis() / MILLIS_IN_A_SECOND);
              set(Gauge.LAST_RUN_PUBLISHED_ROWS, labels, (double) run.rows().published());
            });
  }

  private void addOpenRuns(List<Run> open) {
    Map<RunStatus, Long> counts = open.stream().collect(groupingBy(Run::status, counting()));
    for (RunStatus status : List.of(RunStatus.RUNNING, RunStatus.UNKNOWN)) {
      set(
          Gauge.OPEN_RUNS,
          Labels.of("status", Words.keyword(status)),
          counts.getOrDefault(status, 0L).doubleValue());
    }
  }

  private void addWorkflow(WorkflowStatus status) {
    Labels labels = Labels.of("workflow", status.workflow().name());
    set(Gauge.WORKFLOW_HELD, labels, status.isHeld() ? 1 : 0);
    status
        .next()
        .ifPresent(
            slot -> set(Gauge.WORKFLOW_NEXT_SLOT_TIMESTAMP_SECONDS, labels, seconds(slot.at())));
  }

  private void count(Labels labels, long value) {
    attempts.dataPoint(
        CounterSnapshot.CounterDataPointSnapshot.builder()
            .labels(labels)
            .value((double) value)
            .build());
  }

  private void set(Gauge gauge, Labels labels, double value) {
    gauges
        .computeIfAbsent(
            gauge,
            first ->
                GaugeSnapshot.builder().name("loadlock_" + Words.keyword(gauge)).help(gauge.help))
        .dataPoint(
            GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(value).build());
  }

  private byte[] text() {
    MetricSnapshots.Builder all = MetricSnapshots.builder().metricSnapshot(attempts.build());
    gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, all.build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  private static double seconds(Instant time) {
    return (double) time.getEpochSecond();
  }
}
