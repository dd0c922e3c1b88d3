package dev.loadlock.app.web.api;

import static dev.loadlock.app.json.Documents.runs;
import static dev.loadlock.app.web.api.Operation.route;
import static dev.loadlock.app.web.api.RequestField.Type.COUNT;
import static dev.loadlock.app.web.api.RequestField.Type.CURSOR;
import static dev.loadlock.app.web.api.RequestField.Type.DATE;
import static dev.loadlock.app.web.api.RequestField.Type.FLAG;
import static dev.loadlock.app.web.api.RequestField.Type.TEXT;
import static dev.loadlock.app.web.api.RequestField.Type.TEXTS;
import static dev.loadlock.app.web.api.RequestField.optional;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.loadlock.app.json.Documents;
import dev.loadlock.app.json.Documents.RunInDetailJson;
import dev.loadlock.app.json.Documents.RunsJson;
import dev.loadlock.app.web.Exchange;
import dev.loadlock.app.web.HttpFailure;
import dev.loadlock.control.execution.LoadFlags;
import dev.loadlock.control.execution.LoadRequest;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.overview.OverviewService;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunPage;
import dev.loadlock.control.users.Action;
import dev.loadlock.control.workspace.BackgroundRuns;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.text.Words;
import dev.loadlock.pipeline.RunParameters;
import dev.loadlock.project.Refusal;
import io.javalin.http.HttpStatus;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts, shows and repeats runs. */
final class RunOperations {
  static final RequestField REASON = RequestField.required("reason", TEXT, "Why, for the record.");

  private static final int USUAL_LIMIT = 100;
  private static final int HIGHEST_LIMIT = 1000;
  private static final int MOST_JOBS = 64;
  private static final RequestField ACCEPT_DRIFT =
      optional("accept_drift", FLAG, "Publish whatever drift finds. Also needs edit.");
  private static final RequestField ANY_REASON =
      optional("reason", TEXT, "Why, for the run log and the guard history.");
  private static final List<RequestField> FLAGS =
      List.of(
          RequestField.required(
              "name", TEXTS, "A load, a source or a warehouse table, or several."),
          optional("date", DATE, "The run's date. The default is today."),
          optional("from_date", DATE, "With to_date, one run for each date."),
          optional("to_date", DATE, "The last of those dates."),
          optional("start_cursor", CURSOR, "Backfill from this cursor value."),
          optional("end_cursor", CURSOR, "Backfill up to this value, exclusive."),
          optional("synchronize_days", COUNT, "Days in a run's window."),
          optional("loop_increment", TEXT, "Width of a window's slices, such as 1d."),
          optional("full_refresh", FLAG, "Ignore the cursor, and replace the table."),
          optional("skip_guards", FLAG, "Skip the guards. Also needs edit."),
          ACCEPT_DRIFT,
          ANY_REASON,
          optional("test", FLAG, "Stage and check the rows, and publish nothing."),
          optional(
              "jobs",
              COUNT,
              "How many loads run at once, up to 64. By default only small ones do."));

  private RunOperations() {}

  static List<Operation> all() {
    return List.of(
        route("listRuns", GET, "/runs")
            .summary("List the runs that you may view, newest first.")
            .takes(
                optional("name", TEXT, "A load, a source or a warehouse table."),
                optional("status", TEXT, "failed, for only the runs that have failed."),
                optional("before", COUNT, "Only runs with a lower id: the next page."),
                optional("limit", COUNT, "Up to 1000. The default is 100."))
            .answers(RunsJson.class, RunOperations::list),
        route("startRun", POST, "/runs")
            .summary(
                "Run loads. The answer has the first run; any others follow in the run log. Needs execute.")
            .takes(FLAGS)
            .startsRun(RunOperations::load),
        route("verifyLoad", POST, "/loads/{name}/verify")
            .summary(
                "Compare a lake table, or those of a source, with the source. The result is each load's last_verification. Needs execute.")
            .takes(
                optional("repair", FLAG, "Publish the difference."),
                optional("skip_guards", FLAG, "Skip the repair's guards. Also needs edit."),
                ACCEPT_DRIFT,
                ANY_REASON)
            .startsRun(RunOperations::verify),
        route("showRun", GET, "/runs/{id}")
            .summary("Show a run's latest attempt, and its progress. Needs view.")
            .answers(RunInDetailJson.class, (exchange, input) -> show(exchange)),
        route("restartRun", POST, "/runs/{id}/restart")
            .summary("Try a failed run again. Needs execute, and edit if it skipped the guards.")
            .startsRun(
                (exchange, input) -> {
                  long id = exchange.number("id");
                  return start(
                      exchange,
                      (workspace, listener) ->
                          LoadResults.of(workspace.runs().restart(id, listener)));
                }),
        route("rerunWithoutGuards", POST, "/runs/{id}/rerun")
            .summary(
                "Run once without guards, or accepting drift if only that stopped the run. Needs edit and execute.")
            .takes(ANY_REASON, optional("skip_guards", FLAG, "Can only be true."), ACCEPT_DRIFT)
            .startsRun(RunOperations::rerun),
        route("stopRun", POST, "/runs/{id}/stop")
            .summary("Ask a run to stop and roll back, wherever it is going on. Needs execute.")
            .answers(
                RunsJson.class,
                (exchange, input) ->
                    runs(List.of(exchange.workspace().runs().stop(exchange.number("id"))))),
        route("dismissRun", POST, "/runs/{id}/dismiss")
            .summary("Note that a failed run needs no more attention. Needs execute.")
            .takes(REASON)
            .answers(
                RunsJson.class,
                (exchange, input) ->
                    runs(
                        List.of(
                            exchange
                                .workspace()
                                .runs()
                                .dismiss(
                                    id(exchange, Action.EXECUTE), input.requiredText("reason"))))));
  }

  /** Returns the id in the path, after checking that the caller may do this with that run. */
  static long id(Exchange exchange, Action action) {
    return exchange.workspace().runs().find(exchange.number("id"), action).id();
  }

  static Map<String, Object> start(Exchange exchange, BackgroundRuns.Work work) {
    Run run = exchange.start(work);
    exchange.http().header("Location", Api.PREFIX + "/runs/" + run.id());
    return runs(List.of(run));
  }

  private static Map<String, Object> list(Exchange exchange, Input input) {
    Optional<String> name = input.text("name");
    long before = input.count("before").map(Integer::longValue).orElse(Long.MAX_VALUE);
    int limit = atMost(HIGHEST_LIMIT, input, "limit").orElse(USUAL_LIMIT);
    if (input.text("status").isEmpty()) {
      return runs(exchange.workspace().runs().list(name, before, limit));
    }
    if (!input.text("status").equals(Optional.of("failed"))) {
      throw new HttpFailure(HttpStatus.BAD_REQUEST, "\"status\" can only be failed.");
    }
    OverviewService overview = exchange.workspace().overview();
    RunPage.Request failed = new RunPage.Request(Optional.of(before), true, limit);
    return runs(
        name.map(
                given ->
                    overview.runs(exchange.workspace().reads().require(Action.VIEW, given), failed))
            .orElseGet(() -> overview.runs(failed))
            .runs());
  }

  private static Map<String, Object> show(Exchange exchange) {
    long id = exchange.number("id");
    List<Run> attempts = exchange.workspace().runs().attempts(id);
    return Documents.attempts(attempts, exchange.workspace().runs().progress(id));
  }

  private static Map<String, Object> load(Exchange exchange, Input input) {
    LoadRequest request =
        new LoadFlags(
                input.text("date"),
                input.text("from_date"),
                input.text("to_date"),
                input.text("start_cursor"),
                input.text("end_cursor"),
                input.count("synchronize_days"),
                input.text("loop_increment"),
                input.flag("full_refresh").orElse(false),
                input.flag("skip_guards").orElse(false),
                input.flag("accept_drift").orElse(false),
                input.text("reason"),
                input.flag("test").orElse(false))
            .request(
                input.names("name"),
                exchange.workspace().today(),
                atMost(MOST_JOBS, input, "jobs"));
    return start(exchange, (workspace, listener) -> workspace.runs().load(request, listener));
  }

  private static Map<String, Object> verify(Exchange exchange, Input input) {
    String name = LoadOperations.name(exchange, Action.EXECUTE);
    LocalDate today = exchange.workspace().today();
    RunParameters parameters =
        RunParameters.on(today)
            .withMode(overruling(input).orElse(Gate.Mode.ENFORCE), input.text("reason"));
    LoadRequest request =
        new LoadRequest(List.of(name), parameters, today, 1)
            .verifying(input.flag("repair").orElse(false));
    return start(exchange, (workspace, listener) -> workspace.runs().load(request, listener));
  }

  private static Map<String, Object> rerun(Exchange exchange, Input input) {
    long id = id(exchange, Action.OVERRULE);
    if (!input.flag("skip_guards").orElse(true) && overruling(input).isEmpty()) {
      throw new Refusal("rerun skips the guards or accepts drift. To keep both, restart the run.");
    }
    return start(
        exchange,
        (workspace, listener) ->
            LoadResults.of(
                workspace.runs().rerun(id, overruling(input), input.text("reason"), listener)));
  }

  private static Optional<Gate.Mode> overruling(Input input) {
    return Stream.of(Gate.Mode.SKIP_GUARDS, Gate.Mode.ACCEPT_DRIFT)
        .filter(mode -> input.flag(Words.keyword(mode)).orElse(false))
        .findFirst();
  }

  private static Optional<Integer> atMost(int highest, Input input, String name) {
    if (input.count(name).orElse(0) > highest) {
      throw new HttpFailure(
          HttpStatus.BAD_REQUEST, "\"" + name + "\" must be at most " + highest + ".");
    }
    return input.count(name);
  }
}
