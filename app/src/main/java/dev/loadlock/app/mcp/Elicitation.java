package dev.loadlock.app.mcp;

import dev.loadlock.control.assistants.AssistantRequest;
import dev.loadlock.core.text.Words;
import io.modelcontextprotocol.server.McpSyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the person through their client, where the model cannot answer for them. */
final class Elicitation {
  private static final String APPROVE = "approve";
  // A client may accept a form that has no fields without showing it.
  private static final Map<String, Object> FORM =
      Map.of(
          "type",
          "object",
          "required",
          List.of(APPROVE),
          "properties",
          Map.of(APPROVE, Map.of("type", "boolean", "title", "Approve", "default", false)));

  private Elicitation() {}

  /** Empty if the client has no forms, or the person closed it or gave no answer. */
  static Optional<Boolean> ask(McpSyncServerExchange exchange, AssistantRequest request) {
    boolean hasForms =
        Optional.ofNullable(exchange.getClientCapabilities())
            .map(McpSchema.ClientCapabilities::elicitation)
            .filter(modes -> modes.form() != null || modes.url() == null)
            .isPresent();
    if (!hasForms) {
      return Optional.empty();
    }
    String question =
        request.assistant()
            + " asks for your approval, as "
            + request.user()
            + ":\n"
            + request.effect().summary()
            + request
                .proposal()
                .reason()
                .map(reason -> "\nIts reason: \"" + Words.printable(reason) + '"')
                .orElse("");
    try {
      McpSchema.ElicitResult result =
          exchange.createElicitation(McpSchema.ElicitFormRequest.builder(question, FORM).build());
      return switch (result.action()) {
        case ACCEPT ->
            Optional.ofNullable(result.content())
                .map(content -> content.get(APPROVE))
                .map(Boolean.TRUE::equals);
        case DECLINE -> Optional.of(false);
        case CANCEL -> Optional.empty();
      };
    } catch (RuntimeException e) {
      // Whatever kept the client from answering, the request is still in the console.
      return Optional.empty();
    }
  }
}
