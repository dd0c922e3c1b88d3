package dev.loadlock.app.web.api;

import static dev.loadlock.app.web.api.Operation.route;
import static dev.loadlock.app.web.api.RequestField.Type.COUNT;
import static dev.loadlock.app.web.api.RequestField.Type.TEXT;
import static dev.loadlock.app.web.api.RequestField.optional;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.loadlock.app.json.Documents;
import dev.loadlock.app.json.Documents.RunsJson;
import dev.loadlock.app.json.ReviewDocuments;
import dev.loadlock.app.json.ReviewDocuments.InspectionJson;
import dev.loadlock.app.web.Exchange;
import dev.loadlock.control.execution.LoadResults;
import dev.loadlock.control.review.InspectedRows;
import dev.loadlock.control.review.ReviewService;
import dev.loadlock.control.users.Action;
import java.util.List;
import java.util.Map;

/** Inspects, approves and discards held rows, undoes runs, and purges rows. */
final class ReviewOperations {
  private static final String NEEDS = " Needs edit and execute.";

  private static final RequestField ATTEMPT =
      optional(
          "attempt",
          COUNT,
          "The attempt that was inspected. It is refused if the run has been restarted since.");

  private ReviewOperations() {}

  static List<Operation> all() {
    return List.of(
        route("inspectRun", GET, "/runs/{id}/inspect")
            .summary(
                "Show what a blocked run would change, or the rows that failed its checks." + NEEDS)
            .takes(optional("limit", COUNT, "The most held rows of each kind. The default is 10."))
            .answers(InspectionJson.class, ReviewOperations::inspect),
        route("approveRun", POST, "/runs/{id}/approve")
            .summary(
                "Publish exactly the held rows of a run that a guard or drift stopped." + NEEDS)
            .takes(RunOperations.REASON, ATTEMPT)
            .startsRun(ReviewOperations::approve),
        route("discardRun", POST, "/runs/{id}/discard")
            .summary("Drop a run's held rows." + NEEDS)
            .takes(ATTEMPT)
            .answers(RunsJson.class, ReviewOperations::discard),
        route("undoRun", POST, "/runs/{id}/undo")
            .summary("Put back what a run changed." + NEEDS)
            .takes(optional("reason", TEXT, "Why, for the run log."))
            .startsRun(ReviewOperations::undo),
        route("undoToRun", POST, "/runs/{id}/undo-to")
            .summary("Undo all later runs of a run's table, in one commit." + NEEDS)
            .takes(optional("reason", TEXT, "Why, for the run log."))
            .startsRun(ReviewOperations::undoTo),
        route("purgeRows", POST, "/loads/{name}/purge")
            .summary("Erase rows from a table and from every copy of it." + NEEDS)
            .takes(
                RequestField.required(
                    "where", TEXT, "SQL that is true of the rows to erase. It is not stored."),
                RunOperations.REASON)
            .startsRun(ReviewOperations::purge));
  }

  private static Map<String, Object> inspect(Exchange exchange, Input input) {
    long id = exchange.number("id");
    int samples = input.count("limit").orElse(ReviewService.USUAL_SAMPLES);
    return ReviewDocuments.inspection(exchange.workspace().reviews().inspect(id, samples));
  }

  private static Map<String, Object> discard(Exchange exchange, Input input) {
    InspectedRows rows = new InspectedRows(exchange.number("id"), input.count("attempt"));
    return Documents.runs(List.of(exchange.workspace().reviews().discard(rows)));
  }

  private static Map<String, Object> approve(Exchange exchange, Input input) {
    long id = RunOperations.id(exchange, Action.OVERRULE);
    String reason = input.requiredText("reason");
    InspectedRows rows = new InspectedRows(id, input.count("attempt"));
    return RunOperations.start(
        exchange,
        (workspace, listener) ->
            LoadResults.of(workspace.reviews().approve(rows, reason, listener)));
  }

  private static Map<String, Object> undo(Exchange exchange, Input input) {
    long id = exchange.number("id");
    return RunOperations.start(
        exchange,
        (workspace, listener) ->
            LoadResults.of(workspace.undos().undo(id, input.text("reason"), listener)));
  }

  private static Map<String, Object> undoTo(Exchange exchange, Input input) {
    long id = exchange.number("id");
    return RunOperations.start(
        exchange,
        (workspace, listener) ->
            LoadResults.of(workspace.undos().undoTo(id, input.text("reason"), listener)));
  }

  private static Map<String, Object> purge(Exchange exchange, Input input) {
    String name = LoadOperations.name(exchange);
    return RunOperations.start(
        exchange,
        (workspace, listener) ->
            LoadResults.of(
                workspace
                    .purges()
                    .purge(
                        name,
                        input.requiredText("where"),
                        input.requiredText("reason"),
                        listener)));
  }
}
