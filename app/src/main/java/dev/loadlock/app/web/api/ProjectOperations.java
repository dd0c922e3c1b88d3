package dev.loadlock.app.web.api;

import static dev.loadlock.app.json.Documents.object;
import static io.javalin.http.HandlerType.GET;

import dev.loadlock.app.json.WorkflowDocuments;
import dev.loadlock.app.web.api.Operation.Answer;
import java.util.List;

/** What concerns the project as a whole. */
final class ProjectOperations {
  private ProjectOperations() {}

  static List<Operation> all() {
    return List.of(
        new Operation(
            "showStatus",
            GET,
            "/status",
            "Show who you are, and why the server keeps to an earlier project file, if it does.",
            List.of(),
            Answer.ok("Status"),
            (exchange, input) ->
                object(
                    "user",
                    exchange.identity().user(),
                    "grants",
                    exchange.identity().grants(),
                    "today",
                    exchange.workspace().today(),
                    "project_problems",
                    exchange.projectProblems())),
        new Operation(
            "listWorkflows",
            GET,
            "/workflows",
            "List the workflows whose loads you may view, with their next slot and what holds them.",
            List.of(),
            Answer.ok("Workflows"),
            (exchange, input) ->
                WorkflowDocuments.workflows(exchange.workspace().workflows().list())));
  }
}
